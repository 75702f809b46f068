import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setModels } from '../support/conversation.ts';
import { editFile, isRunning } from '../support/files.ts';
import { bash, calling, echo, holding, read } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { inTerminal } from '../support/terminal.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier();

async function addSchedule(profile: string, ...words: string[]) {
  await pier.cli.addProfile(profile, pier.gateway.url, { files: { 'a.txt': 'alpha' } });
  return pier.cli.json(['schedule', 'add', profile, ...words]);
}

const wake = async (profile: string) =>
  JSON.parse((await pier.cli.exec(['wake', profile, '--wait', '--json'])).stdout)[0].run;
const runsOf = (profile: string) => pier.cli.json(['schedule', 'runs', profile]);
const lastSent = () => JSON.stringify(pier.gateway.requests.at(-1).body.messages);

test('a schedule resumes its conversation across a quit and a kill, and leaves no pi', async () => {
  const { cli, gateway } = pier;
  const { path } = await addSchedule(
    'p',
    '--cron',
    '0 9 1 1 *',
    '--time-zone',
    'Asia/Tokyo',
    '!touch run-{{run.number}}',
  );
  expect(readFileSync(path, 'utf8')).toMatch(/^format = 1\n.*daily_tokens = 5000000/s);
  const first = await wake('p');
  expect(first).toMatchObject({ status: 'completed', text: 'You said: !touch run-1', tokens: 4 });
  expect(await cli.processes('p')).toEqual([]);

  for (const end of ['quit', 'kill']) {
    gateway.script = holding().script;
    await Promise.all([gateway.nextRequest(), cli.json(['wake', 'p'])]);
    const { pid } = await cli.json(['status']);
    if (end === 'quit') await cli.exec(['quit']);
    else process.kill(pid, 'SIGKILL');
    await until('Pier to end', () => !isRunning(pid));
  }

  gateway.script = echo;
  expect(await wake('p')).toMatchObject({ status: 'completed', conversation: first.conversation, number: 4 });
  expect(lastSent()).toContain('You said: !touch run-1');
  expect((await runsOf('p')).map(({ problem }) => problem?.message)).toEqual([
    undefined,
    'Pier stopped unexpectedly during this run.',
    'Pier quit during this run.',
    undefined,
  ]);
  expect(await cli.json(['list', 'schedules'])).toMatchObject([
    { id: 'p/heartbeat', when: 'At 09:00, on day 1 of the month, only in January (Asia/Tokyo)', isPaused: false },
  ]);

  editFile(path, (text) => `${text}rotate_runs = 2\n`);
  const rotated = await wake('p');
  expect(rotated.conversation).not.toBe(first.conversation);
  expect(lastSent()).toMatch(/Hand-off note.*limit of 2 turns.*run-4/);
  editFile(path, (text) => `${text}cwd = ${JSON.stringify(pier.machine.folder('elsewhere'))}\n`);
  expect((await wake('p')).conversation).not.toBe(rotated.conversation);
  expect(lastSent()).toContain('the working folder is no longer');
});

test('an edit by hand sets it running, and repeated failure pauses it', async () => {
  const { cli, gateway } = pier;
  gateway.script = ({ results }) => (results.length ? { error: { status: 400 } } : { calls: [bash('echo $SHELF')] });
  const { path } = await addSchedule('failing', '--every', '86400', 'Go.');
  cli.editProfile('failing', { permissions: 'auto', env: { SHELF: '!expr 6000 + 789' } });
  await cli.trust('failing');
  editFile(path, (text) => text.replace('86400', '1'));
  await gateway.nextRequest();
  await until('the pause', async () =>
    (await cli.exec(['list', 'schedules'])).stdout.includes('3 runs in a row failed'),
  );
  expect(await runsOf('failing')).toMatchObject(Array(3).fill({ status: 'failed', trigger: 'timer' }));
  expect(gateway.requests[1].results).toEqual([expect.stringContaining('6789')]);
  await cli.json(['schedule', 'remove', 'failing']);
  expect((await cli.exec(['wake', 'failing'])).stderr).toContain('has no schedule');
});

test('no question hangs a run, and its time limit ends it', async () => {
  const { cli, gateway, machine } = pier;
  const { path } = await addSchedule('asks', '--every', '86400', '--approval-timeout', '0.2', 'Go.');
  const extension = `export default (pi) => pi.on('before_agent_start', async (_, { ui }) => void (await ui.confirm('Sure?', '')));`;
  cli.editProfile('asks', { extensions: [join(machine.folder('extension', { 'ask.js': extension }), 'ask.js')] });
  expect(await wake('asks')).toMatchObject({ status: 'failed', problem: { code: 'trust' } });

  await cli.trust('asks');
  machine.folder('work/asks', { '.pi/extensions/own.js': 'export default () => {};' });
  gateway.script = calling(bash('touch made'));
  expect(await wake('asks')).toMatchObject({
    status: 'completed',
    unanswered: 1,
    text: expect.stringContaining('nobody answered'),
  });

  editFile(path, (text) => `${text}timeout_seconds = 1\n`);
  gateway.script = holding().script;
  expect(await wake('asks')).toMatchObject({ status: 'timed_out' });
  expect(await cli.processes('asks')).toEqual([]);

  // Like a locked keychain, this holds up the run before there is a pi.
  cli.editProfile('asks', { env: { SHELF: '!sleep 600' } });
  await cli.trust('asks');
  const held = await wake('asks');
  expect([held.status, held.conversation]).toEqual(['timed_out', undefined]);
});

test('a pi that blocks once its turn is over does not keep the run going', async () => {
  const { cli, machine } = pier;
  await addSchedule('stuck', '--every', '86400', 'Go.');
  const block = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)';
  const extension = `export default (pi) => pi.on('agent_settled', () => void process.stdin.prependListener('data', () => ${block}));`;
  cli.editProfile('stuck', { extensions: [join(machine.folder('stuck', { 'block.js': extension }), 'block.js')] });
  await cli.trust('stuck');
  expect(await wake('stuck')).toMatchObject({ status: 'completed' });
  expect(await cli.processes('stuck')).toEqual([]);
});

test('a limit stops a run before its next request, and the day’s limit starts none', async () => {
  const { gateway } = pier;
  await addSchedule('thrifty', '--every', '86400', '--run-tokens', '5', '--daily-tokens', '8', 'Go.');
  gateway.script = () => ({ text: 'one two three', calls: [read('a.txt')] });
  expect(await wake('thrifty')).toMatchObject({ status: 'limited', tokens: 6 });
  expect(await wake('thrifty')).toMatchObject({ status: 'limited', tokens: 3 });
  expect(await wake('thrifty')).toMatchObject({
    status: 'limited',
    problem: { message: 'The schedule has reached its daily limit of 8 tokens.' },
  });
  expect(await pier.cli.exec(['wake', 'thrifty'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('daily limit'),
  });
  expect(gateway.requests).toHaveLength(3);
});

test('a run fails over, and wakes past the profile’s daily limit share one line', async () => {
  const { cli, gateway } = pier;
  await addSchedule('spent', '--every', '86400', 'Go.');
  setModels(cli, 'spent', [{ id: 'm1' }, { id: 'm2' }]);
  cli.editProfile('spent', { fallback_models: ['spent/m2'], budget: { daily_tokens: 3 } });
  gateway.script = (request) => (request.body.model === 'm1' ? { error: { status: 429 } } : echo(request));
  for (let count = 0; count < 3; count++) await wake('spent');
  expect(await runsOf('spent')).toMatchObject([
    { number: 3, status: 'limited', problem: { message: expect.stringContaining('The profile “spent”') } },
    { number: 1, status: 'completed', text: 'You said: Go.', tokens: 3 },
  ]);
  expect(await cli.exec(['wake', 'spent'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('3 tokens') });
  expect(gateway.requests.map(({ body }) => body.model)).toEqual(['m1', 'm2']);
});

test('a run waits for the user’s turn, and a conversation that stays in use is no failure', async () => {
  const { cli, gateway } = pier;
  const { path } = await addSchedule('shared', '--every', '86400', 'Go.');
  const { conversation } = await wake('shared');
  if (isLinux) {
    const terminal = inTerminal(cli, ['pi', '--conversation', conversation, '--', 'mine']);
    await terminal.sees('You said: mine');
    expect(await wake('shared')).toMatchObject({ status: 'skipped' });
    terminal.type('\u0004');
    await terminal.exitCode;
  }

  const { script, release } = holding();
  gateway.script = script;
  await Promise.all([gateway.nextRequest(), startTurn(cli, { conversation })]);
  editFile(path, (text) => `${text}timeout_seconds = 2\n`);
  expect(await wake('shared')).toMatchObject({ status: 'skipped' });

  editFile(path, (text) => text.replace('timeout_seconds = 2', 'rotate_runs = 1'));
  await cli.json(['wake', 'shared']);
  expect((await runsOf('shared'))[0].status).toBe('running');
  release();
  await until('the run', async () => (await runsOf('shared'))[0].status === 'completed');
  expect(lastSent()).toMatch(/Hand-off note.*Second part/);
});

test('a short interval keeps to one conversation, and a wake with no name takes those that are on', async () => {
  const { cli } = pier;
  await addSchedule('brisk', '--every', '2', 'Tick {{run.number}}.');
  await cli.json(['schedule', 'add', 'brisk', '--every', '60', '--paused', '--name', 'off', 'Never.']);
  expect(await cli.json(['wake', 'brisk', '--wait'])).toMatchObject([{ id: 'brisk/heartbeat' }]);
  await until('a third run', () => lastSent().includes('Tick 3.'));
  expect(lastSent()).toMatch(/said: Tick 1.*said: Tick 2/);
  await cli.json(['schedule', 'pause', 'brisk', 'heartbeat']);
  expect((await cli.exec(['wake', 'brisk'])).stderr).toMatch(/Name one of: heartbeat, off/);
  await cli.json(['schedule', 'remove', 'brisk', 'heartbeat']);
});

test('bad input is named', async () => {
  await pier.cli.addProfile('strict', pier.gateway.url);
  const cases = {
    'Pier has no value for {{agent.mood}}': ['--every', '60', '{{agent.mood}}'],
    '--cron names a date that never comes': ['--cron', '0 0 30 2 *', 'Go.'],
    '--every must be at least 1': ['--every', '0', 'Go.'],
    'give --every': ['Go.'],
  };
  for (const [message, words] of Object.entries(cases))
    expect(await pier.cli.exec(['schedule', 'add', 'strict', ...words])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
});

test('a Paperclip agent brings its heartbeat, paused, and takes it out again', async () => {
  const { cli, machine, gateway } = pier;
  await cli.addProfile('host', gateway.url);
  const file = join(machine.root, 'agent.json');
  const importAgent = (promptTemplate: string, intervalSec: number, ...flags: string[]) => {
    const adapterConfig = { model: 'host/m1', promptTemplate };
    const runtimeConfig = { heartbeat: { enabled: true, intervalSec } };
    writeFileSync(
      file,
      JSON.stringify({ id: 'a1', name: 'lead', adapterType: 'pi_local', adapterConfig, runtimeConfig }),
    );
    return cli.json(['import', file, '--yes', ...flags]);
  };
  const listed = async () => (await cli.json(['list', 'schedules'])).filter(({ profile }) => profile === 'lead');

  const { notes } = await importAgent('Work, {{agent.name}}. {{issue.title}}', 300, '--dry-run');
  expect(JSON.stringify(notes)).toMatch(
    /schedule “heartbeat”.*paused.*very 5 minutes.*Work, .*no value for {{issue.title}}/,
  );
  await importAgent('Work.', 300);
  await cli.json(['import', '--undo']);
  expect(await listed()).toEqual([]);

  await importAgent('Work.', 300);
  const [{ path }] = await listed();
  editFile(path, (text) => text.replace('every_seconds = 300', 'every_seconds = 900 # mine'));
  await importAgent('Work, {{agent.name}}.', 60);
  expect(await listed()).toMatchObject([{ isPaused: true, when: 'Every 15 minutes' }]);
  expect(gateway.requests).toEqual([]);
  expect(await wake('lead')).toMatchObject({ text: 'You said: Work, lead.' });

  await cli.json(['schedule', 'resume', 'lead']);
  expect(JSON.parse((await cli.exec(['export', 'lead', '--as', 'paperclip'])).stdout)).toMatchObject({
    adapterConfig: { promptTemplate: 'Work, {{agent.name}}.' },
    runtimeConfig: { heartbeat: { enabled: true, intervalSec: 900 } },
  });
});
