import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Script, ScriptedReply } from '../../electron/tour/script.ts';
import { itemsInFile, PNG, setModels } from '../support/conversation.ts';
import { editJson } from '../support/files.ts';
import { bash, calling, echo, holding, read, startGateway } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { OLD_PIS, piPath } from '../support/pis.ts';
import { startSubscription } from '../support/subscription.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier();

const failure = (status: number, message = 'no'): ScriptedReply => ({
  error: { status, body: { error: { message } } },
});
async function* cutShort() {
  yield 'Half a ';
  await new Promise(setImmediate);
  throw new Error('cut');
}

/** Pier remembers a failure by model, so each case has a first choice of its own, named for what it does. */
const FAULTS: Record<string, Script> = {
  limited: () => failure(429),
  broken: () => failure(500),
  cut: () => ({ text: cutShort() }),
  broke: () => failure(429, 'insufficient_quota'),
  picky: () => failure(400, 'timeout must be under 500'),
  mute: () => new Promise(() => {}),
  locked: () => failure(401),
  full: () => failure(500, 'the request exceeds the available context size'),
  tiring: (request) => (request.results.length > 0 ? failure(503) : calling(bash('echo ran >> log'))(request)),
};
const MODELS = Object.keys(FAULTS).flatMap((fault) => [fault, ...[1, 2, 3, 4, 5].map((copy) => `${fault}-${copy}`)]);
const byModel: Script = (request) => (FAULTS[String(request.body.model).split('-')[0]] ?? echo)(request);

let cwd: string;
const asked = () => pier.gateway.requests.splice(0).map(({ body }) => body.model);
function run(model: string, profile = 'p', ...flags: string[]) {
  pier.gateway.script = byModel;
  return pier.cli.run(profile, 'hi', '--model', model, ...flags);
}

async function addProfile(name: string, fallbacks: string[], ...flags: string[]) {
  const listed = fallbacks.flatMap((model) => ['--fallback', model]);
  const common = ['--model', 'first/m1', '--cwd', cwd, '--permissions', 'auto'];
  await pier.cli.json(['profile', 'add', name, ...common, ...listed, ...flags]);
}

beforeAll(async () => {
  const { cli, gateway } = pier;
  const closed = await startGateway();
  closed.close();
  cwd = await cli.addProfile('first', gateway.url, { key: 'first-key-0123456789' });
  await cli.addProfile('second', gateway.origin, { key: 'second-key-0123456789', api: 'anthropic-messages' });
  await cli.json(['gateway', 'add', 'closed', '--url', closed.url, '--model', 'm1', '--key-stdin'], { input: 'key' });
  setModels(
    cli,
    'first',
    ['m1', ...MODELS].map((id) => ({ id, reasoning: true, input: ['text', 'image'] })),
  );
  setModels(cli, 'second', [{ id: 'spare' }, { id: 'thinker', reasoning: true }, { id: 'broke' }, { id: 'last' }]);
  await addProfile('p', ['second/spare']);
});

test.each([
  ['first/limited', 'is rate-limited'],
  ['first/broken', 'is down'],
  ['first/cut', 'is down'],
  ['first/broke', 'is out of quota'],
  ['closed/m1', 'is down'],
])('when %s %s, a fallback of another API kind answers at once, and the turn says so', async (model, outage) => {
  const { cli, gateway } = pier;
  gateway.script = byModel;
  const turn = await startTurn(cli, { profile: 'p', model });
  expect(await turn.result).toMatchObject({ status: 'completed', text: 'You said: go', model: 'second/spare' });
  const last = gateway.requests.at(-1);
  expect(last.at - turn.events.find(({ type }) => type === 'user').at).toBeLessThan(2000);
  expect(last.headers['x-api-key']).toBe('second-key-0123456789');
  expect(last.body.messages).toHaveLength(1);
  expect(asked()).toEqual([...(model === 'closed/m1' ? [] : [model.slice(6)]), 'spare']);

  const notice = { text: `${model} ${outage}. second/spare takes over.` };
  expect(turn.events.filter(({ type }) => type === 'notice' || type === 'retry')).toMatchObject([notice]);
  expect(await itemsInFile(cli.home.sessionFile('p', turn.conversation))).toMatchObject([
    { kind: 'user' },
    notice,
    { text: 'You said: go' },
    { status: 'completed', model: 'second/spare' },
  ]);
});

test('a bad request, a refused key, an overflow and a stop are no reason to fall back', async () => {
  const { cli, gateway } = pier;
  expect((await run('first/picky')).error).toContain('timeout must be under 500');
  expect((await run('first/locked')).error).toContain('refused the key');
  expect(asked()).toEqual(['picky', 'locked']);
  expect((await run('first/full')).status).toBe('failed');
  gateway.script = holding().script;
  expect((await cli.run('p', 'hi', '--timeout', '2')).status).toBe('timed_out');
  expect(asked()).not.toContain('spare');
});

test.each(['', ...OLD_PIS].entries().toArray())(
  'no tool runs twice, and the choice stays (pi %i %s)',
  async (index, pi) => {
    const { cli } = pier;
    const [name, model] = [`tools-${index}`, `tiring-${index + 1}`];
    await addProfile(name, ['second/broke', 'second/last'], ...(pi ? ['--pi', piPath(pi)] : []));
    const first = await run(`first/${model}`, name);
    expect(first).toMatchObject({ status: 'completed', model: 'second/last' });
    expect(readFileSync(join(cwd, 'log'), 'utf8')).toBe('ran\n'.repeat(index + 1));
    expect(asked().filter((id) => id !== 'broke')).toEqual([model, model, 'last']);

    // The first choice is tried last while it is known to fail, and has recovered by then.
    pier.gateway.script = (request) => (request.body.model === model ? echo(request) : failure(503));
    const next = () => cli.run(name, 'again', '--conversation', first.conversation);
    expect(await next()).toMatchObject({ text: 'You said: again', model: `first/${model}` });
    asked();
    await next();
    expect(asked()).toEqual([model]);
  },
);

test('a failure is remembered across conversations, and a restart keeps the choice and its thinking level', async () => {
  const { cli, gateway } = pier;
  await addProfile('deep', ['second/thinker'], '--thinking', 'high');
  await run('first/limited-1', 'deep');
  expect(gateway.requests.at(-1).body.thinking).toMatchObject({ type: 'enabled' });
  const { stdout, stderr } = await cli.exec(['run', '--profile', 'p', '--model', 'first/limited-1', 'hi']);
  expect([stdout, stderr]).toEqual(['You said: hi', 'first/limited-1 is rate-limited. second/spare takes over.']);
  expect(asked()).toEqual(['limited-1', 'thinker', 'spare']);

  // Pier quits while a fallback that cannot think is answering.
  cli.editProfile('deep', { fallback_models: ['second/spare'] });
  const held = Promise.withResolvers<void>();
  gateway.script = (request) => {
    if (request.body.model !== 'spare') return byModel(request);
    held.resolve();
    return holding().script(request);
  };
  const turn = await startTurn(cli, { profile: 'deep', model: 'first/limited-2' });
  const ended = turn.result.catch(() => {});
  await held.promise;
  await cli.exec(['quit']);
  await ended;
  gateway.script = echo;
  expect((await cli.run('deep', 'back', '--conversation', turn.conversation)).model).toBe('first/limited-2');
  expect(gateway.requests.at(-1).body.reasoning_effort).toBe('high');

  const { models } = await cli.usage();
  expect(models.find(({ name }) => name === 'second/thinker').requests).toBe(1);
});

test('when all fail the error names each, those that are gone or refuse their key included', async () => {
  const ran = join(cwd, 'ran');
  await pier.cli.addProfile('unapproved', pier.gateway.url);
  editJson(pier.cli.home.gatewayFile('unapproved'), { apiKey: `!touch '${ran}'` });
  await addProfile('doomed', []);
  pier.cli.editProfile('doomed', {
    fallback_models: ['second/spar', 'first/locked-1', 'unapproved/m1', 'second/broke'],
  });
  const { status, error, text } = await run('first/broke-1', 'doomed');
  expect([status, text]).toEqual(['failed', '']);
  expect(error).toMatch(
    /first\/broke-1 is out of quota.*second\/spar was skipped.*first\/locked-1 failed.*refused the key.*not approved.*second\/broke is out of quota/,
  );
  expect(asked()).toEqual(['broke-1', 'locked-1', 'broke']);
  expect(existsSync(ran)).toBe(false);
  const refused = await pier.cli.exec(['profile', 'add', 'x', '--model', 'first/m1', '--fallback', 'second/spar']);
  expect(refused.stderr).toContain('has no model “spar”');
});

test('a gateway that hangs is given up on after pi’s idle time', async () => {
  pier.machine.folder('user/.pi/agent', {
    'settings.json': '{"httpIdleTimeoutMs": 3000, "retry": {"enabled": false}}',
  });
  await addProfile('patient', ['second/spare']);
  pier.cli.editProfile('patient', { follow_pi: true });
  pier.gateway.script = byModel;
  const { stderr } = await pier.cli.exec(['run', '--profile', 'patient', '--model', 'first/mute', 'hi']);
  expect(stderr).toContain('first/mute does not answer. second/spare takes over.');
});

test('a trusted project’s retry settings are named, and a followed pi’s hold nothing up', async () => {
  const { cli, gateway, machine } = pier;
  machine.folder('user/.pi/agent', { 'settings.json': '{"retry": {"provider": {"maxRetries": 2}}}' });
  const project = machine.folder('work/own', { '.pi/settings.json': '{"retry": {"baseDelayMs": 1}}' });
  await addProfile('follower', ['second/spare']);
  cli.editProfile('follower', { follow_pi: true, cwd: project });
  await cli.trust('follower', project);
  gateway.script = byModel;
  const { stderr } = await cli.exec(['run', '--profile', 'follower', '--model', 'first/limited-3', 'hi']);
  expect(asked()).toEqual(['limited-3', 'spare']);
  expect(stderr).toMatch(/settings\.json sets “retry”, which can slow failover/);
});

test('a hiccup of every model is ridden out', async () => {
  const { cli, gateway } = pier;
  gateway.script = (request) => (gateway.requests.length > 2 ? echo(request) : failure(503));
  expect((await cli.run('p', 'hi')).status).toBe('completed');
  expect(gateway.requests[2].at - gateway.requests[1].at).toBeGreaterThan(1900);
});

describe('failover covers', () => {
  test('a guarded profile, and says that the fallback cannot see an image', async () => {
    const { cli, gateway, machine } = pier;
    machine.folder('work/first', { 'dot.png': Buffer.from(PNG, 'base64') });
    await addProfile('narrow', ['second/spare'], '--guarded');
    cli.editProfile('narrow', { guard: { endings: ['.png'] } });
    gateway.script = (request) => {
      if (request.body.model === 'spare') return { text: 'Seen.' };
      return gateway.requests.length > 1 ? failure(500) : calling(read('dot.png'))(request);
    };
    const { stdout, stderr } = await cli.exec(['run', '--profile', 'narrow', '--model', 'first/broken-1', 'look']);
    expect(stderr).toContain('second/spare takes over, and cannot see the images.');
    expect(stdout).toBe('Seen.');
  });

  test('a typed task and `pier pi`', async () => {
    const { cli, gateway, machine } = pier;
    gateway.script = byModel;
    const terminal = await cli.exec(['pi', '--profile', 'p', '--', '--model', 'first/broken-2', '-p', 'hi']);
    expect(terminal.stdout).toBe('You said: hi');
    const schema = join(machine.folder('task', { 's.json': '{"type":"object"}' }), 's.json');
    gateway.script = (request) =>
      request.body.model === 'spare'
        ? { calls: [{ tool: request.body.tools[0].name, input: { a: 1 } }] }
        : failure(500);
    const task = await cli.exec(['task', 'p', '--model', 'first/broken-3', '--schema', schema, 'hi']);
    expect(JSON.parse(task.stdout)).toEqual({ a: 1 });
  });

  test('a sign-in, as the first choice and as a fallback', async ({ onTestFinished }) => {
    const { cli, gateway, machine } = pier;
    const vendor = await startSubscription(gateway.url);
    onTestFinished(vendor.close);
    machine.folder('user', { 'harbour.js': vendor.extension });
    machine.folder('pier/gateways', { 'harbour.json': '{"credentials": "pi", "models": [{"id": "tug"}]}' });
    await addProfile('signed', ['harbour/tug', 'second/spare']);
    cli.editProfile('signed', { extensions: ['~/harbour.js'] });
    await cli.trust('signed');
    gateway.script = byModel;
    const before = await cli.exec(['run', '--profile', 'signed', '--model', 'first/broken-4', 'hi']);
    expect(before.stderr).toMatch(/harbour\/tug was skipped: this profile is not signed in.*second\/spare takes over/);

    machine.folder('pier/logins', { 'auth.json': vendor.expired() });
    expect((await run('first/broken-5', 'signed')).model).toBe('harbour/tug');
    gateway.script = (request) => (request.body.model === 'tug' ? failure(429) : echo(request));
    expect((await cli.run('signed', 'hi', '--model', 'harbour/tug')).model).toBe('second/spare');
  });
});
