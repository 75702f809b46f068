import { createServer, type ServerResponse } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { until } from '../support/machine.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier();
const WAYS = ['mute', 'headers', 'trickle'];
const open = new Set<ServerResponse>();
/** The first part of the path says how it never finishes. */
const server = createServer(({ url }, response) => {
  open.add(response);
  if (!url.includes('mute')) response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  const drip = url.includes('trickle') ? setInterval(() => response.write(': wait\n\n'), 50) : undefined;
  response.on('close', () => {
    clearInterval(drip);
    open.delete(response);
  });
});
let origin: string;

beforeAll(async () => {
  origin = await listenOnLoopback(server);
  const { cli, gateway } = pier;
  await cli.addProfile('well', gateway.url);
  for (const way of WAYS) await cli.json(['gateway', 'add', way, '--url', `${origin}/${way}/v1`, '--model', 'm1']);
});
afterAll(() => void server.close().closeAllConnections());

/** Every kind of work that waits for a server, with every way of hanging. */
async function startAll(signal?: AbortSignal) {
  const { client, close } = await pier.cli.link();
  const turn = { prompt: 'hi', profile: 'well', callerCwd: '/', canApprove: false };
  const turns = WAYS.map((way) => client.call('turns.run', { ...turn, model: `${way}/m1` }, { signal }));
  const check = client.call('doctor.run', { model: 'headers/m1' }, { signal });
  await until('pi’s requests', () => open.size === 4);
  const fetches = WAYS.flatMap((way) => [
    client.call('gateways.refresh', { id: way }, { signal }),
    client.call('bundles.open', { source: { url: `${origin}/${way}/bundle.zip` } }, { signal }),
  ]);
  const ended = Promise.allSettled([...turns, check, ...fetches]).finally(close);
  await until('Pier’s requests', () => open.size >= 10);
  return { ended };
}

test('while gateways hang other conversations go on, and Stop ends each wait and its request', async () => {
  const stop = new AbortController();
  const { ended } = await startAll(stop.signal);
  expect((await pier.cli.run('well', 'hi')).text).toBe('You said: hi');
  stop.abort();
  const outcomes = await ended;
  expect(outcomes.slice(0, 3).map(({ value }) => value.status)).toEqual(['aborted', 'aborted', 'aborted']);
  for (const { reason } of outcomes.slice(4)) expect(reason.message).toMatch(/cancelled|does not answer/);
  await until('the requests to end', () => open.size === 0);
});

test('a time limit ends a trickle, and pi’s idle time ends a silence with its cause', async () => {
  const { cli, machine } = pier;
  const trickling = await startTurn(cli, { profile: 'well', model: 'trickle/m1', timeout: 3 });
  expect((await trickling.result).status).toBe('timed_out');

  machine.folder('user/.pi/agent', { 'settings.json': '{"httpIdleTimeoutMs": 3000, "retry": {"enabled": false}}' });
  cli.editProfile('well', { follow_pi: true });
  const silences = await Promise.all(['mute', 'headers'].map((way) => cli.run('well', 'hi', '--model', `${way}/m1`)));
  for (const { error } of silences) expect(error).toMatch(/^The gateway “\w+” (does not answer|broke off)/);
  cli.editProfile('well', { follow_pi: false });
  await until('the requests to end', () => open.size === 0);
});

test('a quit waits for none of them', async () => {
  const { ended } = await startAll();
  expect((await pier.cli.exec(['quit'])).exitCode).toBe(0);
  await ended;
  await until('the requests to end', () => open.size === 0);
});
