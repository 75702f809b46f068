import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import { editFile, filesHolding } from '../support/files.ts';
import { bash, calling, holding, startGateway } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier();
const KEY = 'sk-broker/test+key-0123456789';

test('twenty turns stream at once', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('crowd', gateway.url);
  const { script, release } = holding();
  gateway.script = script;
  const turns = await Promise.all(
    Array.from({ length: 20 }, (_, n) => startTurn(cli, { profile: 'crowd', prompt: `turn ${n}` })),
  );

  // No reply can end until the first words of all twenty have come through.
  await expect
    .poll(() => turns.filter(({ events }) => events.some(({ type }) => type === 'text')).length, { timeout: 80_000 })
    .toBe(20);
  release();
  const results = await Promise.all(turns.map(({ result }) => result));
  expect(results.map(({ text }) => text)).toEqual(Array(20).fill('First part. Second part.'));
  // Three may stay for follow-ups, and one as the spare.
  await expect.poll(async () => (await cli.processes()).length).toBeLessThanOrEqual(4);
});

test('a client that leaves aborts its turn, and the abort reaches the gateway', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('leaving', gateway.url);
  gateway.script = holding().script;
  const arrival = gateway.nextRequest();
  const client = cli.exec(['run', '--profile', 'leaving', 'hi']);
  const { left } = await arrival;
  client.kill('SIGKILL');
  await once(left, 'abort');
  await expect
    .poll(async () => (await cli.json(['list', 'conversations']))[0])
    .toMatchObject({ profile: 'leaving', state: 'idle' });
});

test('an error that echoes the key loses it before pi sees it', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('echoing', gateway.url, { key: KEY });
  gateway.script = ({ headers }) => ({
    error: { status: 401, body: { error: { message: `Bad ${headers.authorization} (${encodeURIComponent(KEY)})` } } },
  });
  const { error } = await cli.run('echoing', 'hi');
  expect(error).toContain('Bad Bearer [redacted] ([redacted])');
  expect(filesHolding(cli.home.path, '0123456789')).toEqual([]);
});

test('a redirect is followed within the origin, and to no other', async () => {
  const { cli, gateway } = pier;
  const elsewhere = await startGateway();
  await cli.addProfile('redirected', gateway.url, { key: KEY });
  const redirect = (location) => ({ error: { status: 307, headers: { location } } });

  gateway.script = ({ url }) => (url.startsWith('/v1') ? redirect('/v2/chat/completions') : { text: 'Moved.' });
  expect((await cli.run('redirected', 'hi')).text).toBe('Moved.');
  expect(gateway.requests[1].headers.authorization).toBe(`Bearer ${KEY}`);

  gateway.script = () => redirect(`${elsewhere.url}/chat/completions`);
  expect((await cli.run('redirected', 'hi')).error).toContain(`redirects to ${elsewhere.origin}`);
  elsewhere.close();
  expect(elsewhere.requests).toEqual([]);
});

test('a compressed reply is read, and its cookies are not sent back', async () => {
  const cookies = [];
  const server = createServer((incoming, response) => {
    cookies.push(incoming.headers.cookie);
    const chunk = { choices: [{ index: 0, delta: { content: 'Zipped ✓' }, finish_reason: 'stop' }] };
    response.writeHead(200, {
      'content-type': 'text/event-stream',
      'content-encoding': 'gzip',
      'set-cookie': 'session=1',
    });
    response.end(gzipSync(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`));
  });
  await pier.cli.addProfile('zipped', await listenOnLoopback(server));
  const replies = [await pier.cli.run('zipped', 'one'), await pier.cli.run('zipped', 'two')];
  server.close().closeAllConnections();
  expect(replies.map(({ text }) => text)).toEqual(['Zipped ✓', 'Zipped ✓']);
  expect(cookies).toEqual([undefined, undefined]);
});

test('a reply that is cut off is retried, and its text is dropped', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('cut', gateway.url);
  async function* halfAReply() {
    yield 'Half a ';
    await expect.poll(() => turn.events.some(({ type }) => type === 'text')).toBe(true);
    throw new Error('cut');
  }
  gateway.script = () => ({ text: gateway.requests.length === 1 ? halfAReply() : 'Whole.' });
  const turn = await startTurn(cli, { profile: 'cut' });
  expect(await turn.result).toMatchObject({ status: 'completed', text: 'Whole.' });
  expect(turn.events.map(({ type }) => type)).toContain('retry');
});

describe('a lease', () => {
  async function leaseOf(profile: string) {
    pier.gateway.script = calling(bash('echo "$PIER_BROKER $PIER_LEASE"'));
    const [broker, lease] = JSON.parse((await pier.cli.run(profile, 'hi', '--permissions', 'auto')).text)[0]
      .trim()
      .split(' ');
    pier.gateway.script = () => ({ text: 'Reached.' });
    pier.gateway.requests.length = 0;
    return async (gateway: string, path: string, { headers = {}, method = 'POST' } = {}) => {
      const { hostname, port } = new URL(broker);
      const whole = `/gateways/${gateway}/${new URL(pier.gateway.url).host}${path}`;
      const call = request({ hostname, port, method, path: whole, headers: { 'x-pier-lease': lease, ...headers } });
      const [response] = await once(call.end(method === 'POST' ? '{"messages":[]}' : undefined), 'response');
      if (response.statusCode !== 200) expect(await json(response)).toHaveProperty('error.type', 'pier');
      return response.resume().statusCode;
    };
  }

  test('opens only model paths, of the profile’s gateways, to callers that are not web pages', async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('barred', gateway.url);
    await cli.addProfile('narrow', gateway.url);
    editFile(cli.home.profileFile('narrow'), (text) => `${text}gateways = ["narrow"]\n`);
    const statusOf = await leaseOf('narrow');
    const path = '/v1/chat/completions';

    expect(await statusOf('barred', path)).toBe(403);
    for (const other of [
      '/key/info',
      '/v1/models',
      '/v1/responses',
      `${path}/../../../key/info`,
      `/v1/%2e%2e/x/chat/completions`,
      `${path}/x`,
    ]) {
      expect(await statusOf('narrow', other), other).toBe(403);
    }
    expect(await statusOf('narrow', path, { method: 'GET' })).toBe(403);
    expect(await statusOf('narrow', path, { headers: { origin: 'https://example.com' } })).toBe(403);
    expect(await statusOf('narrow', path, { headers: { host: 'example.com' } })).toBe(403);
    expect(await statusOf('narrow', path, { headers: { 'x-pier-lease': 'guessed' } })).toBe(401);
    expect(gateway.requests).toEqual([]);
    expect(await statusOf('narrow', path)).toBe(200);
  });

  test('dies with its process', async () => {
    await pier.cli.addProfile('mortal', pier.gateway.url);
    const statusOf = await leaseOf('mortal');
    expect(await statusOf('mortal', '/v1/chat/completions')).toBe(200);
    const { pid } = (await pier.cli.processes('mortal')).find(({ state }) => state === 'idle');
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => statusOf('mortal', '/v1/chat/completions')).toBe(401);
  });
});
