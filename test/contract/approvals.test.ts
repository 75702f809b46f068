import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { editFile } from '../support/files.ts';
import { bash, calling, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux } from '../support/machine.ts';
import { startMcpServer } from '../support/mcp.ts';
import { BUILT_IN_PI, OLD_PIS, piPath } from '../support/pis.ts';
import { inTerminal } from '../support/terminal.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier();
const edit = (path: string, oldText: string, newText: string) => ({
  tool: 'edit',
  input: { path, edits: [{ oldText, newText }] },
});

let cwd: string;
let pristine: string;
const profileText = () => readFileSync(pier.cli.home.profileFile('p'), 'utf8');
const textOf = (name: string) => readFileSync(join(cwd, name), 'utf8');
beforeAll(async () => {
  cwd = await pier.cli.addProfile('p', pier.gateway.url);
  pristine = `# My own words.\n${profileText()}`;
});
beforeEach(() => editFile(pier.cli.home.profileFile('p'), () => pristine));

test.each([BUILT_IN_PI, ...OLD_PIS])('the diff that is shown is the one that pi %s applies', async (version) => {
  if (version !== BUILT_IN_PI) pier.cli.editProfile('p', { pi: piPath(version) });
  const files = { 'old.txt': 'keep\nprecious\n', 'fuzzy.txt': 'a “b”  \nsay “hi” — now  \nend\n' };
  pier.machine.folder('work/p', files);
  pier.gateway.script = calling(write('old.txt', 'keep\nnew\n'), edit('fuzzy.txt', 'say "hi"', 'say "bye"'));
  const turn = await startTurn(pier.cli, { profile: 'p' }, () => true);
  await turn.result;

  expect(turn.approvals[0].preview.patch).toContain(' keep\n-precious\n+new\n');
  expect(textOf('fuzzy.txt')).toContain('bye');
  for (const [index, [name, before]] of Object.entries(files).entries())
    expect(applyPatch(before, turn.approvals[index].preview.patch)).toBe(textOf(name));
});

test('what no diff can show is said, and the reason for a refusal reaches the model', async () => {
  pier.machine.folder('work/p', { 'a.bin': 'a\0b', 'huge.txt': 'line\n'.repeat(2_000_000), 'a.txt': 'text' });
  const own = pier.cli.home.gatewayFile('p');
  pier.gateway.script = calling(
    write('a.bin'),
    write('huge.txt'),
    write('.'),
    write(own),
    edit('a.txt', 'absent', 'x'),
  );
  const turn = await startTurn(pier.cli, { profile: 'p' }, () => ({ allow: false, reason: 'Use notes.md.' }));

  expect(JSON.parse((await turn.result).text)).toEqual(Array(5).fill('The user refused this call: Use notes.md.'));
  expect(turn.approvals.map(({ preview }) => preview.remark)).toEqual(
    ['binary file of 3 bytes', '10,000,000 bytes', 'not a regular file', 'Pier’s own', 'would fail'].map((words) =>
      expect.stringContaining(words),
    ),
  );
  expect(turn.approvals[3]).toMatchObject({ offers: [], canRepeat: false });
  expect(JSON.stringify(turn.approvals)).not.toContain('baseUrl');
});

test('a yes does not hold for a file that changed while it was awaited', async () => {
  pier.gateway.script = calling(write('raced.txt'));
  const turn = await startTurn(pier.cli, { profile: 'p' }, ({ preview }) => {
    if (preview.patch.includes('-mine')) return false;
    writeFileSync(join(cwd, 'raced.txt'), 'mine\n');
    return true;
  });
  await turn.result;
  expect(turn.approvals.map(({ preview }) => preview.remark)).toEqual([
    'A new file.',
    expect.stringMatching(/changed/),
  ]);
  expect(textOf('raced.txt')).toBe('mine\n');
});

test('what is allowed for a conversation holds in its later turns, and nowhere else', async () => {
  pier.gateway.script = calling(bash('echo one'), bash('echo $((1 + 1))'), bash('echo one'), bash('echo $((1 + 1))'));
  const turn = await startTurn(pier.cli, { profile: 'p' }, () => ({ allow: true, keep: 'conversation' }));
  const { text, conversation } = await turn.result;
  expect(turn.approvals.map(({ offers }) => offers)).toEqual([[['bash(echo one)']], []]);
  expect((await pier.cli.run('p', 'again', '--conversation', conversation)).text).toBe(text);
  expect(JSON.parse((await pier.cli.run('p', 'another')).text)).toEqual(
    Array(4).fill(expect.stringMatching(/^Refused/)),
  );
  expect(profileText()).toBe(pristine);
});

test('a saved rule settles what waits elsewhere, and passes nothing more than it says', async () => {
  pier.gateway.script = ({ prompt, ...request }) => calling(bash(prompt))(request);
  const turns = [];
  for (const prompt of ['ls -a', 'ls -d .', 'ls; touch smuggled'])
    turns.push(await startTurn(pier.cli, { profile: 'p', prompt }));
  await expect.poll(() => turns.flatMap(({ approvals }) => approvals)).toHaveLength(3);
  const [first, covered, smuggler] = turns;
  const always = { allow: true, keep: 'profile', offer: 1 };
  const stolen = { conversation: first.conversation, approval: first.approvals[0].id, ...always };
  await expect(smuggler.link.client.call('approvals.answer', stolen)).rejects.toThrow('another client');
  await expect(first.answer(first.approvals[0], { ...always, offer: 2 })).rejects.toThrow('No such rule');
  expect(profileText()).toBe(pristine);

  await first.answer(first.approvals[0], always);
  await first.result;
  expect(JSON.parse((await covered.result).text)).toEqual(['.\n']);
  expect(profileText()).toMatch(/^# My own words\.\n.*allow = \[ ?"bash\(ls \*\)" ?\]/s);
  await smuggler.answer(smuggler.approvals[0], false);
  await smuggler.result;
  expect(existsSync(join(cwd, 'smuggled'))).toBe(false);
  expect((await pier.cli.run('p', 'ls -d .')).text).toBe(JSON.stringify(['.\n']));
  expect((await pier.cli.run('p', 'ls', '--permissions', 'deny')).text).toContain('Refused');
});

test('rules from the file cover paths and MCP tools but never .git, and a mistaken one is reported', async () => {
  const server = await startMcpServer('token');
  pier.cli.editProfile('p', {
    allow: ['write(**)', 'mcp__tides__*', 'git status'],
    mcp: { tides: { url: server.url, headers: { Authorization: 'Bearer token' } } },
  });
  pier.gateway.script = calling(write('ruled.txt'), { tool: 'mcp__tides__high_tide', input: {} }, write('.git/config'));
  const turn = await startTurn(pier.cli, { profile: 'p' }, () => false);
  const { text } = await turn.result.finally(server.close);
  expect(JSON.parse(text)).toEqual(
    [/^Successfully/, /High tide/, /refused/].map((words) => expect.stringMatching(words)),
  );
  expect(turn.approvals).toMatchObject([{ offers: [], mistakes: [expect.stringContaining('“git status” must be')] }]);
});

test.runIf(isLinux)('the terminal has every answer', async () => {
  pier.gateway.script = calling(bash('pwd'), bash('pwd'), bash('ls -a'), bash('ls'), bash('touch no'));
  const terminal = inTerminal(pier.cli, ['run', '--profile', 'p', 'go']);
  for (const [index, answer] of ['c', 'a2', 'n Not that file.'].entries()) {
    await expect.poll(() => terminal.shown().split('Allow? [y/N]').length - 1).toBe(index + 1);
    terminal.type(`${answer}\r`);
  }
  expect(await terminal.exitCode).toBe(0);
  expect(terminal.shown()).toMatch(/a2 +always allow in the profile “p”: bash\(ls \*\)/);
  expect(pier.gateway.requests.at(-1).results.at(-1)).toBe('The user refused this call: Not that file.');
  expect(profileText()).toContain('bash(ls *)');
  expect(profileText()).not.toContain('pwd');
});
