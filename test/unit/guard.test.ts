import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type GuardLimits, judgeByGuard } from '../../electron/guard/limits.ts';
import { placeholderIn } from '../../electron/guard/placeholders.ts';
import { emptySections, joinSections, PERSONALITY_SECTIONS, splitSections } from '../../shared/personality.ts';
import '../support/seed.ts';

test.each([
  ['You serve <TEAM_NAME>.', '<TEAM_NAME>'],
  ['https://<YOUR-HOST>/v1', '<YOUR-HOST>'],
  ['Run `<PLACEHOLDER>`', '<PLACEHOLDER>'],
  ['<rules>Be <b>brief</b><BR></rules> <example>', undefined],
  ['<RULES>Be brief</RULES>', undefined],
  ['List<UUID>, and `curl <URL>`', undefined],
])('the placeholder in %s is %s', (text, placeholder) => expect(placeholderIn(text)).toBe(placeholder));

test('what is typed into the sections comes back as typed, and no line of any other text is lost', async () => {
  const body = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '#', '## Other') });
  const asTyped = fc.property(fc.array(body, { minLength: 6, maxLength: 6 }), (bodies) => {
    expect(splitSections(joinSections(bodies))).toEqual({ bodies, fits: true });
  });
  await fc.assert(asTyped);

  const headings = PERSONALITY_SECTIONS.map(({ title }) => `## ${title}`);
  const words = (text: string) =>
    text
      .split('\n')
      .filter((line) => line && !headings.includes(line))
      .sort();
  const nothingLost = fc.property(fc.array(fc.constantFrom(...headings, '', 'one', ' two', '# Title')), (lines) => {
    const text = lines.join('\n');
    expect(words(joinSections(splitSections(text).bodies))).toEqual(words(text));
  });
  await fc.assert(nothingLost);
  expect(emptySections(joinSections(['a', ' ', 'c', 'd', 'e', 'f']))).toEqual(['Tools']);
});

const limits: GuardLimits = {
  tools: ['read', 'write', 'grep', 'ls', 'lookup'],
  roots: ['/work'],
  endings: ['.txt'],
  skills: ['/pier/profiles/p/skills'],
  closed: ['/work/keys'],
  pierHome: '/pier',
  scratch: '/pier/scratch',
  profileFolder: '/pier/profiles/p',
};

test.each([
  ['bash', undefined, false],
  ['lookup', undefined, undefined],
  ['read', undefined, false],
  ['read', '/pier/profiles/p/skills/a/SKILL.md', true],
  ['read', '/work/a.md', false],
  ['read', '/work/keys/a.txt', false],
  ['write', '/work/a.txt', undefined],
  ['write', '/elsewhere/a.txt', false],
  ['write', '/pier/profiles/p/skills/a/SKILL.md', false],
  ['grep', '/work/a.txt', true],
  ['grep', '/work/folder', false],
  ['ls', '/work/folder', true],
  ['ls', '/', false],
])('the guard’s answer to %s %s is %s', (tool, path, allow) => {
  const target = path && { path, exists: true };
  expect(judgeByGuard(limits, { pid: 1, tool, input: {}, target })?.allow).toBe(allow);
});
