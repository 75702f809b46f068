import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import type { Script } from '../../electron/tour/script.ts';
import { electronPath, piScript } from '../support/cli.ts';
import { itemsInFile, setModels } from '../support/conversation.ts';
import { bash, calling } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { OLD_PIS, piPath } from '../support/pis.ts';
import { startSubscription } from '../support/subscription.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier();

/** The scripted gateway counts a token for each word, and a token costs a cent. */
const TEN_TOKENS = 'word '.repeat(10);
const forEver: Script = () => ({ text: TEN_TOKENS, calls: [bash('true')] });
const sent = () => pier.gateway.requests.splice(0).length;

async function addProfile(name: string, budget: object, fields = {}) {
  await pier.cli.json(['profile', 'add', name, '--model', 'g/m1', '--permissions', 'auto']);
  pier.cli.editProfile(name, { budget, ...fields });
}

async function today(name: string) {
  const { client, close } = await pier.cli.link();
  const standings = await client.call('budgets.standings', {}).finally(close);
  return standings.find(({ profile }) => profile === name).today;
}

beforeAll(async () => {
  await pier.cli.addProfile('g', pier.gateway.url);
  setModels(pier.cli, 'g', [
    { id: 'm1', cost: { input: 0, output: 10_000, cacheRead: 0, cacheWrite: 0 } },
    { id: 'm2' },
  ]);
});

test.each(['', ...OLD_PIS])('a run is warned once, then stopped, and the next starts afresh (pi %s)', async (pi) => {
  const { cli, gateway } = pier;
  const name = `run${pi}`;
  await addProfile(name, { run_cost: 1 }, pi ? { pi: piPath(pi) } : {});
  gateway.script = forEver;
  const turn = await startTurn(cli, { profile: name });
  const problem = { code: 'budget', message: 'This run has used $1.00, and its limit is $1.00.' };
  expect(await turn.result).toMatchObject({ status: 'failed', problem });
  expect(sent()).toBe(10);
  expect(turn.events.filter(({ type }) => type === 'notice' || type === 'retry')).toMatchObject([
    { text: 'This run has used $0.80, and its limit is $1.00.' },
  ]);
  expect((await itemsInFile(cli.home.sessionFile(name, turn.conversation))).at(-1)).toMatchObject({ problem });

  gateway.script = () => ({ text: 'Done.' });
  expect((await cli.run(name, 'on', '--conversation', turn.conversation)).status).toBe('completed');
  expect((await today(name)).tokens).toBe(101);
});

test('the day’s count is shared by turns at once, tasks and `pier pi`, and survives a restart', async () => {
  const { cli, gateway, machine } = pier;
  await addProfile('day', { daily_tokens: 60 });
  gateway.script = () => ({ text: TEN_TOKENS });
  await cli.exec(['pi', '--profile', 'day', '--', '-p', 'hi']);
  expect((await today('day')).tokens).toBe(10);

  gateway.script = forEver;
  const results = await Promise.all([1, 2].map(() => cli.run('day', 'go')));
  expect(results.map(({ errorCode }) => errorCode)).toEqual(['budget', 'budget']);
  expect(sent()).toBeOneOf([6, 7]); // The other turn's request may have been under way.

  await cli.exec(['quit']);
  const schema = join(machine.folder('task', { 's.json': '{"type":"object"}' }), 's.json');
  for (const args of [
    ['run', '--profile', 'day'],
    ['task', 'day', '--schema', schema],
    ['pi', '--profile', 'day', '--', '-p'],
  ]) {
    const { exitCode, stderr } = await cli.exec([...args, 'hi']);
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/its daily limit is 60 tokens.*midnight/s)]);
  }
  expect(sent()).toBe(0);
});

test('a task that passes its limit is not asked to try again', async () => {
  const { cli, gateway, machine } = pier;
  await addProfile('tasked', { run_tokens: 10 });
  const schema = join(machine.folder('task', { 's.json': '{"type":"object"}' }), 's.json');
  gateway.script = () => ({ text: TEN_TOKENS });
  const { exitCode, stderr } = await cli.exec(['task', 'tasked', '--schema', schema, 'hi']);
  expect([exitCode, stderr, sent()]).toEqual([1, expect.stringContaining('its limit is 10 tokens'), 1]);
  expect((await today('tasked')).tokens).toBe(10);
});

test('a sub-agent spends its parent’s budget, and cannot leave out what counts it', async () => {
  const { cli, gateway } = pier;
  await addProfile('parent', { run_tokens: 30 });
  const delegate = (flags: string) => {
    const command = `ELECTRON_RUN_AS_NODE=1 '${electronPath}' '${piScript}' -p --no-session --model g/m1 ${flags} child </dev/null`;
    gateway.script = (request) => (request.prompt === 'child' ? forEver : calling(bash(command)))(request);
    return cli.run('parent', 'go');
  };
  expect(await delegate('')).toMatchObject({ errorCode: 'budget', usage: { output: 30 } });
  expect(sent()).toBe(4);
  expect((await today('parent')).tokens).toBe(30);
  await delegate('--no-extensions');
  expect(gateway.requests.map(({ prompt }) => prompt)).toEqual(['go', 'go']);
});

test('pi’s summary is counted, and is not asked for past a limit', async () => {
  const { cli, gateway, machine } = pier;
  const compaction = { reserveTokens: 127_995, keepRecentTokens: 1 };
  machine.folder('user/.pi/agent', { 'settings.json': JSON.stringify({ compaction }) });
  await addProfile('long', { run_tokens: 10 }, { follow_pi: true });
  gateway.script = () => ({ text: TEN_TOKENS });
  const { conversation } = await cli.run('long', 'one');
  expect(sent()).toBe(1);
  // The next run begins with the summary that is due, which uses up its limit.
  expect((await cli.run('long', 'two', '--conversation', conversation)).errorCode).toBe('budget');
  expect(gateway.requests.map(({ prompt }) => prompt)).toEqual([expect.stringContaining('[User]: one')]);
  expect((await today('long')).tokens).toBe(20);
});

test('a sign-in is limited too, and a model with no prices is named', async ({ onTestFinished }) => {
  const { cli, gateway, machine } = pier;
  const vendor = await startSubscription(gateway.url);
  onTestFinished(vendor.close);
  machine.folder('user', { 'harbour.js': vendor.extension });
  machine.folder('pier/gateways', { 'harbour.json': '{"credentials": "pi", "models": [{"id": "tug"}]}' });
  machine.folder('pier/logins', { 'auth.json': vendor.expired() });
  await addProfile('signed', { run_tokens: 20, daily_cost: 5 }, { extensions: ['~/harbour.js'] });
  await cli.trust('signed');
  gateway.script = forEver;
  expect((await cli.run('signed', 'go', '--model', 'harbour/tug')).errorCode).toBe('budget');
  expect(sent()).toBe(2);
  const { stderr } = await cli.exec(['run', '--profile', 'signed', '--model', 'g/m2', 'go']);
  expect(stderr.match(/A cost limit cannot count g\/m2/g)).toHaveLength(1);
});
