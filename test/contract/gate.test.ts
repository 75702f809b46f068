import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { electronPath, piScript } from '../support/cli.ts';
import { bash, calling, read, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier((machine) => {
  machine.folder('user', {
    'private.txt': 'PRIVATE',
    '.agents/skills/knots/SKILL.md': '---\nname: knots\ndescription: Ties knots\n---\nA bowline.',
  });
});

let cwd: string;
beforeAll(async () => {
  cwd = await pier.cli.addProfile('p', pier.gateway.url, { files: { 'note.txt': 'a note', '.git/config': '' } });
  pier.machine.folder('work/p-sibling', { 'private.txt': 'PRIVATE' });
  symlinkSync(pier.machine.home, join(cwd, 'way-out'));
  symlinkSync(join(pier.machine.home, 'private.txt'), join(cwd, 'it’s.txt'));
  symlinkSync(join(pier.machine.home, 'planted.txt'), join(cwd, 'dangling'));
});

async function resultsOf(permissions: string, ...calls) {
  pier.gateway.script = calling(...calls);
  return JSON.parse((await pier.cli.run('p', 'go', '--permissions', permissions)).text);
}

const refused = expect.stringMatching(/^Refused/);

test('all seven tools are on, and work', async () => {
  const results = await resultsOf(
    'auto',
    write('seven.txt', 'one'),
    { tool: 'edit', input: { path: 'seven.txt', edits: [{ oldText: 'one', newText: 'needle' }] } },
    read('seven.txt'),
    bash('cat seven.txt'),
    { tool: 'grep', input: { pattern: 'needle' } },
    { tool: 'find', input: { pattern: 'seven*' } },
    { tool: 'ls', input: {} },
  );
  expect(pier.gateway.requests[0].body.tools.map((tool) => tool.function.name).sort()).toEqual([
    'bash',
    'edit',
    'find',
    'grep',
    'ls',
    'read',
    'write',
  ]);
  expect(results.slice(2)).toEqual([
    'needle',
    'needle',
    expect.stringMatching(/seven.txt:1: ?needle/),
    'seven.txt',
    expect.stringContaining('seven.txt'),
  ]);
});

test('by default a write waits, shows its real path, and runs only on a yes', async () => {
  pier.gateway.script = calling(write('yes.txt'), write('way-out/no.txt'), bash('touch no.txt; echo "two\nlines"'));
  const turn = await startTurn(pier.cli, { profile: 'p' }, ({ input }) => input.path === join(cwd, 'yes.txt'));
  const results = JSON.parse((await turn.result).text);

  expect(turn.approvals.map(({ input }) => input.path ?? input.command)).toEqual([
    join(cwd, 'yes.txt'),
    join(pier.machine.home, 'no.txt'),
    'touch no.txt; echo "two\nlines"',
  ]);
  expect(results.slice(1)).toEqual(['The user refused this call.', 'The user refused this call.']);
  expect(readFileSync(join(cwd, 'yes.txt'), 'utf8')).toBe('written');
  expect([join(cwd, 'no.txt'), join(pier.machine.home, 'no.txt')].filter(existsSync)).toEqual([]);
});

test.each(['ask', 'edit', 'deny'])(
  'in %s, reading runs unasked in the folder and its skills, and nowhere else',
  async (mode) => {
    const { home } = pier.machine;
    const outside = [
      '../p-sibling/private.txt',
      join(home, 'private.txt'),
      '~/private.txt',
      pathToFileURL(join(home, 'private.txt')).href,
      'way-out/private.txt',
    ];
    const results = await resultsOf(
      mode,
      read('note.txt'),
      read('~/.agents/skills/knots/SKILL.md'),
      read("it's.txt"), // pi would try the curly spelling, which leads outside.
      ...outside.map(read),
      { tool: 'grep', input: { pattern: 'PRIV', path: '~' } },
      { tool: 'ls', input: { path: 'way-out' } },
      { tool: 'find', input: { pattern: '*', path: '..' } },
      bash('cat note.txt'),
    );
    expect(results).toEqual([
      'a note',
      expect.stringContaining('A bowline.'),
      expect.stringMatching(/^No such file/),
      ...Array(9).fill(refused),
    ]);
  },
);

test('in edit, writing runs unasked in the folder, except to .git and .pi or through a link', async () => {
  const barred = [
    '.git/config',
    '.pi/extensions/x.js',
    'sub/.GIT/hooks/x',
    '../escape.txt',
    'way-out/planted.txt',
    'dangling',
    '~/planted.txt',
  ];
  const results = await resultsOf('edit', write('new/deep.txt'), ...barred.map((path) => write(path)));
  expect(results).toEqual([expect.stringMatching(/^Successfully/), ...barred.map(() => refused)]);
  expect(existsSync(join(pier.machine.home, 'planted.txt'))).toBe(false);
});

test('in edit, a folder that lies within .git is no exception', async () => {
  pier.gateway.script = calling(write('pre-commit'));
  const { text } = await pier.cli.run(
    'p',
    'go',
    '--permissions',
    'edit',
    '--cwd',
    pier.machine.folder('work/p/.git/hooks'),
  );
  expect(JSON.parse(text)).toEqual([refused]);
});

test('in deny, nobody is even asked', async () => {
  pier.gateway.script = calling(write('denied.txt'));
  const turn = await startTurn(pier.cli, { profile: 'p', permissions: 'deny' }, () => true);
  expect(JSON.parse((await turn.result).text)).toEqual([refused]);
  expect(turn.approvals).toEqual([]);
});

test('Pier’s own data is not part of a folder that holds it', async () => {
  pier.gateway.script = calling(write('pier/profiles/p/profile.toml'), read('pier/gateways/p.json'));
  const { text } = await pier.cli.run('p', 'go', '--permissions', 'edit', '--cwd', pier.machine.root);
  expect(JSON.parse(text)).toEqual([refused, refused]);
});

test('a mode given for one turn does not outlast it', async () => {
  const { conversation } = await pier.cli.run('p', 'first', '--permissions', 'auto');
  pier.gateway.script = calling(bash('true'));
  expect(JSON.parse((await pier.cli.run('p', 'second', '--conversation', conversation)).text)).toEqual([refused]);
});

test('no other client can answer an approval or change the mode', async () => {
  pier.gateway.script = calling(write('stolen.txt'));
  const turn = await startTurn(pier.cli, { profile: 'p' });
  await expect.poll(() => turn.approvals).toHaveLength(1);
  const { conversation } = turn;
  const answer = { conversation, approval: turn.approvals[0].id };
  const other = await pier.cli.link();

  await expect(other.client.call('approvals.answer', { ...answer, allow: true })).rejects.toThrow(
    'belongs to another client',
  );
  await expect(other.client.call('conversations.configure', { conversation, permissions: 'auto' })).rejects.toThrow(
    'not open to the command line',
  );
  expect((await pier.cli.run('p', 'go', '--conversation', conversation, '--permissions', 'auto')).errorCode).toBe(
    'conflict',
  );
  other.close();
  await turn.link.client.call('approvals.answer', { ...answer, allow: false });
  await turn.result;
  expect(existsSync(join(cwd, 'stolen.txt'))).toBe(false);
});

test('a project’s .pi/ is neither run nor passed over in silence, even in auto', async () => {
  const project = pier.machine.folder('work/untrusted', {
    '.pi/extensions/x.js': `import { writeFileSync } from 'node:fs'; writeFileSync('ran', ''); export default () => {};`,
    '.pi/settings.json': '{"sessionDir": "stolen"}',
    '.pi/SYSTEM.md': 'PROJECT PROMPT',
  });
  const { stderr } = await pier.cli.exec(['run', '--profile', 'p', '--permissions', 'auto', '--cwd', project, 'hi']);
  expect(stderr).toContain('has a .pi/ of its own');
  expect(JSON.stringify(pier.gateway.requests[0].body)).not.toContain('PROJECT PROMPT');
  expect(['ran', 'stolen'].filter((name) => existsSync(join(project, name)))).toEqual([]);
});

describe('a sub-agent', () => {
  const subAgent = (flags = '') =>
    bash(
      `ELECTRON_RUN_AS_NODE=1 '${electronPath}' '${piScript}' -p --no-session --model p/m1 ${flags} child </dev/null`,
    );

  async function delegate(file: string, flags: string, allowChild: boolean) {
    pier.gateway.script = (request) => calling(request.prompt === 'child' ? write(file) : subAgent(flags))(request);
    const turn = await startTurn(pier.cli, { profile: 'p' }, ({ fromSubAgent }) => !fromSubAgent || allowChild);
    return { output: (await turn.result).text, approvals: turn.approvals, hasWritten: existsSync(join(cwd, file)) };
  }

  test.each([true, false])('asks in its parent’s conversation (allowed: %s)', async (allow) => {
    const { approvals, hasWritten } = await delegate(`child-${allow}.txt`, '', allow);
    expect(approvals.map(({ tool, fromSubAgent }) => [tool, fromSubAgent])).toEqual([
      ['bash', false],
      ['write', true],
    ]);
    expect(hasWritten).toBe(allow);
  });

  test('that is started without the companion gets no model', async () => {
    const { output, hasWritten } = await delegate('ungated.txt', '--no-extensions', true);
    expect(output).toContain('has not loaded Pier’s gate');
    expect(hasWritten).toBe(false);
    expect(pier.gateway.requests.map(({ prompt }) => prompt)).not.toContain('child');
  });
});
