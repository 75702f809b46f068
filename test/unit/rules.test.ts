import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { covers } from '../../electron/approvals/coverage.ts';
import { offersFor } from '../../electron/approvals/offers.ts';
import { hunksBetween, patchOf } from '../../electron/approvals/patch.ts';
import { decideInProfile, decideWithRules } from '../../electron/approvals/standing.ts';
import { Approvals } from '../../electron/conversations/approvals.ts';
import { Signal } from '../../electron/platform/signal.ts';
import { plainCommands } from '../../shared/plain-commands.ts';
import { parseRules } from '../../shared/rules.ts';

const bounds = { cwd: '/work/app', pierHome: '/data/pier', scratch: '/data/pier/scratch' };
const shell = (command: string) => ({ pid: 1, tool: 'bash', input: { command } });
const file = (tool: string, path: string, exists = true) => ({
  pid: 1,
  tool,
  input: { path },
  target: { path, exists },
});
const other = (tool: string) => ({ pid: 1, tool, input: {} });

function rulesOf(...texts: string[]) {
  const { rules, mistakes } = parseRules(texts);
  expect(mistakes).toEqual([]);
  return rules;
}

describe('a rule for commands', () => {
  const rules = rulesOf(
    'bash(git status)',
    'bash(git log *)',
    'bash(sh)',
    'bash(printf *)',
    'bash(cp *)',
    'bash(cd *)',
  );

  test.each([
    'git status',
    `  "git"   'sta'tus ;`,
    'git log',
    'git log HEAD~2 --grep "a; b | c\\|d" \'$(x) *\' größe',
    'git status && git log -1 || git status\ngit log | git log',
    'cp repo.git .gitignore',
    'cd /work/app/src && git status',
  ])('passes %j', (command) => expect(covers(rules, shell(command), bounds)).toBe(true));

  test.each([
    ...['; rm -rf x', ' && rm x', ' | rm x', '\nrm x', ' --short', 'x', ' &', ' |& git log', ' # x', '\r'].map(
      (rest) => `git status${rest}`,
    ),
    ...['$(rm x)', '`rm x`', '"$(rm x)"', '<(rm x)', '> x', '2>&1', '< x', '<<< x', '<<E\nx\nE', '$X', '"$X"', '$((1))']
      .concat(['*', 'a?', '[ab]', '{a,b}', '~', 'a=~', "$'a'", '"open', "'open", 'a\\\nb', '&&', ')', ';;', '\u202e'])
      .map((rest) => `git log ${rest}`),
    ...['X=1 git status', 'X=1; git status', '! git status', 'time git status', '(git status)', '{ git status; }'],
    ...['git() { git log; }', './git status', 'git logs', '', 'printf "rm x" | sh', `printf -v 'a[$(rm x)]' x`],
    ...['git log --output=x', 'git log --node-options=x', 'git log -exec x', 'cp a /etc/x', 'cp a --to=../x'],
    ...['cd .. && git status', 'cd', 'cd -', 'cd -P /'],
    ...['cp a .git/hooks/x', 'cp -t.pi a', 'cp a --target-directory=/data/pier', 'cp a ../../data/pier/x'],
  ])('does not pass %j', (command) => expect(covers(rules, shell(command), bounds)).toBe(false));
});

test('a search through a folder that holds Pier’s data is asked about, whatever the rules', () => {
  const above = { ...bounds, cwd: '/data' };
  const decisions = ['/data', '/data/other'].map((path) =>
    decideWithRules('ask', file('grep', path), above, rulesOf('read(/data/**)')),
  );
  expect(decisions).toEqual(['ask', 'allow']);
});

describe.skipIf(process.platform === 'win32')('against real bash', () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pier-rules-')));
  afterAll(() => rmSync(root, { recursive: true }));
  const [bin, cwd, log] = ['bin', 'work', 'log'].map((name) => join(root, name));

  /** Each stub leaves a file with its name, its arguments and the variable that a command may have set. Some calls fail. */
  function run(command: string) {
    rmSync(log, { recursive: true, force: true });
    mkdirSync(log);
    const env = { PATH: bin, HOME: '/expanded', V: 'expanded' };
    const { stdout, stderr } = spawnSync('/bin/bash', ['--norc', '-c', command], { cwd, env, encoding: 'utf8' });
    const calls = readdirSync(log).map((name) => readFileSync(join(log, name), 'utf8').split('\0').slice(0, -1));
    return { calls, output: stdout + stderr };
  }

  test('whatever passes runs only what the rules name, with the very words that were judged', () => {
    for (const folder of [bin, cwd]) mkdirSync(folder);
    writeFileSync(join(cwd, 'a'), 'kept');
    for (const name of ['show', 'list', 'other']) {
      const stub = `#!/bin/sh\nprintf '%s\\0' "$V" ${name} "$@" > '${log}'/$$\n[ $# != 1 ]\n`;
      writeFileSync(join(bin, name), stub, { mode: 0o755 });
    }
    const rules = rulesOf('bash(show a)', 'bash(list *)');
    const piece = fc.constantFrom(
      ...[...' \t\n;&|\'"\\$`(){}[]<>*?~#!=:,%^@+-/.aé\u00a0'],
      ...[
        '&&',
        '||',
        '\\\n',
        ' other',
        ';other',
        '$V',
        '$(other)',
        '`other`',
        '{a,b}',
        ' V=x ',
        '>a',
        ' a',
        ' #',
        'a=',
      ],
    );
    const noise = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
    const part = fc.tuple(noise, fc.constantFrom('', '', "'", '"')).map(([text, quote]) => quote + text + quote);
    const command = fc
      .tuple(
        fc.constantFrom('list ', 'list ', 'list a', 'show a', `'sh'ow "a"`, 'V=x list ', ''),
        fc.array(part, { maxLength: 3 }),
      )
      .map(([start, parts]) => start + parts.join(''));
    const script = fc
      .tuple(fc.array(command, { minLength: 1, maxLength: 2 }), fc.constantFrom(';', '\n', '&&', '||', '|', '&', ' '))
      .map(([commands, joint]) => commands.join(joint));
    const passing = script.filter((text) => /[^\w ]/.test(text) && covers(rules, shell(text), bounds));

    return fc.assert(
      fc.property(passing, (text) => {
        const { calls, output } = run(text);
        expect(output).toBe('');
        expect(calls).not.toEqual([]);
        for (const [variable, ...words] of calls) {
          expect(variable).toBe('expanded');
          expect(plainCommands(text)).toContainEqual(words);
          if (words[0] !== 'list') expect(words).toEqual(['show', 'a']);
        }
        expect([readdirSync(cwd), readFileSync(join(cwd, 'a'), 'utf8')]).toEqual([['a'], 'kept']);
      }),
    );
  });
});

describe.skipIf(process.platform === 'win32')('rules for files and other tools', () => {
  const rules = rulesOf('write(src/**)', 'write(/data/**)', 'read(~/docs/**)', 'read(/etc)', 'mcp__docs__*', 'lookup');

  test.each([
    ['allow', file('write', '/work/app/src/new/a.ts', false)],
    ['allow', file('edit', '/work/app/src/a.ts')],
    ['missing', file('edit', '/data/a.ts', false)],
    ['ask', file('write', '/work/app/src-2/a.ts')],
    ['ask', file('write', '/work/app/src/.git/hooks/x')],
    ['ask', file('write', '/work/app/src/.PI/x')],
    ['ask', file('write', '/data/pier/profiles/p/profile.toml')],
    ['allow', file('write', '/data/pier/scratch/p/a')],
    ['allow', file('grep', join(homedir(), 'docs'))],
    ['ask', file('write', join(homedir(), 'docs', 'a'))],
    ['ask', file('read', '/etc/hosts')],
    ['ask', file('grep', '/etc')],
    ['allow', other('mcp__docs__search')],
    ['ask', other('mcp__docs2__search')],
    ['allow', other('lookup')],
    ['ask', other('lookup_all')],
  ])('come to %s for %j, and never open deny', (decision, request) => {
    expect(decideWithRules('ask', request, bounds, rules)).toBe(decision);
    expect(decideWithRules('deny', request, bounds, rules)).toBe('refuse');
  });

  test('an offer is narrow, and leaves out what is allowed already', () => {
    const offers = (request) => offersFor(request, rulesOf('bash(git status)'), bounds);
    expect(offers(shell('git status && git commit -m "it\'s" | tail -3'))).toEqual([
      [`bash(git commit -m 'it'\\''s')`, 'bash(tail -3)'],
      ['bash(git commit *)', 'bash(tail -3)'],
    ]);
    for (const command of ['sh a', 'env ls', 'xargs ls', 'sudo ls', 'node a', 'python3 a', 'find .', 'git -c a=b log'])
      expect(offers(shell(command))).toEqual([[`bash(${command})`]]);
    expect(offers(file('edit', '/work/app/a.ts'))).toEqual([['write(/work/app/a.ts)'], ['write(/work/app/**)']]);
    expect(offers(file('write', join(homedir(), 'a')))).toHaveLength(1);
    expect(offers(other('mcp__a__b'))).toEqual([['mcp__a__b']]);
    const hopeless = [
      shell('ls > a'),
      file('write', '/work/app/.git/a'),
      file('write', '/work/**'),
      other('powershell'),
    ];
    expect(hopeless.flatMap(offers)).toEqual([]);
  });
});

test('each mistaken rule is named, and allows nothing', () => {
  const wrong = [
    'bash',
    'git status',
    'Bash(ls)',
    'bash(*)',
    'bash(a; b)',
    'bash(ls *.ts)',
    'bash(npm test:*)',
    '*',
    'b*',
  ].concat(['write', 'write()', 'write(src/)', 'write(*.ts)', 'write(.git/**)', 'lookup(a)', 'bash(ls']);
  const { rules, mistakes } = parseRules([...wrong, 'bash(ls)']);
  expect(rules).toEqual([{ kind: 'command', words: ['ls'], isOpen: false }]);
  expect(mistakes).toEqual(wrong.map((text) => expect.stringContaining(`“${text}”`)));
});

test('what a conversation was allowed outlasts its stay in memory, and reaches no other pi', async () => {
  const profiles = { get: () => ({ allow: ['bash(pwd)'] }), changed: new Signal() };
  const parts = { home: { path: bounds.pierHome, scratch: bounds.scratch }, profiles };
  const open = (id: string) => {
    const emit = ({ approval }) => approval && approvals.answer(approval.id, { allow: true, keep: 'conversation' });
    const approvals = new Approvals(parts, { id, profile: 'p', mode: () => 'ask', cwd: () => bounds.cwd, emit });
    return approvals;
  };
  await open('one').judge(shell('ls'), { fromSubAgent: false, withdrawn: new AbortController().signal });
  expect(await open('one').judge(shell('ls'))).toEqual({ allow: true });
  expect(await open('two').judge(shell('ls'))).toMatchObject({ allow: false });
  expect(['ls', 'pwd'].map((text) => decideInProfile(profiles, 'p', 'ask', shell(text), bounds))).toEqual([
    'ask',
    'allow',
  ]);
});

test('a diff, searched for or not, leads from the one text to the other', () => {
  const lines = (most: number) =>
    fc.array(fc.constantFrom('a\n', 'b\n', '\n', '-- c\n', 'd'), { maxLength: most, size: 'max' });
  const text = fc.oneof(lines(6), lines(900)).map((parts) => parts.join(''));
  return fc.assert(
    fc.property(text, text, (before, after) => {
      expect(applyPatch(before, patchOf('file', hunksBetween(before, after)))).toBe(after);
    }),
    { numRuns: 80 },
  );
});
