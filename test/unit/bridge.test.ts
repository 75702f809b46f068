import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Bridge } from '../../electron/bridge/bridge.ts';
import { argumentsFor } from '../../electron/bridge/prompts.ts';
import { ToolNames } from '../../electron/bridge/tool-names.ts';
import { Passes } from '../../electron/secrets/passes.ts';
import { cleanText } from '../../electron/secrets/served-output.ts';
import { serverOwner } from '../../electron/secrets/server-routes.ts';
import { until } from '../support/machine.ts';
import { startWorkspaceServer } from '../support/mcp.ts';
import '../support/seed.ts';

test('names are valid and distinct, whatever the order of the list and whichever servers are up', async () => {
  const name = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 90, size: 'max' }),
    fc.constantFrom('a.b', 'a_b', 'a/b', 'read', 'taken', 'two_a_b', 'one_read', 'mcp__x__y', '9'),
  );
  await fc.assert(
    fc.property(fc.uniqueArray(name), fc.uniqueArray(name), (first, second) => {
      const start = () => new ToolNames(['one', 'two'], ['taken']);
      const names = start();
      const given = [names.claimAll('one', first), names.claimAll('two', second)];
      const all = [...given.flatMap((map) => [...map.values()]), 'taken', 'read'];
      expect(new Set(all).size).toBe(first.length + second.length + 2);
      for (const each of all) expect(each).toMatch(/^(?!mcp__)[A-Za-z_][\w-]{0,63}$/);
      expect(start().claimAll('two', second.toReversed())).toEqual(given[1]);
    }),
  );
});

test.for([
  [['topic'], 'what\'s "new" a=b', { topic: 'what\'s "new" a=b' }],
  [['city', 'note'], '"New York" cold and wet', { city: 'New York', note: 'cold and wet' }],
  [['city', 'note'], 'note="very cold" Oslo', { city: 'Oslo', note: 'very cold' }],
  [['city', 'note'], 'city=Oslo note=cold and wet', { city: 'Oslo', note: 'cold and wet' }],
  [['city', 'note'], 'x=1', { city: 'x=1' }],
])('the arguments %j are filled from %j', ([names, tail, expected]) => {
  expect(argumentsFor('s', { name: 'p', arguments: names.map((name) => ({ name })) }, tail)).toEqual(expected);
});

test('output is cut only past the limits, and between characters', () => {
  const clean = (text: string) => cleanText(text, (same) => same);
  for (const whole of ['x\n'.repeat(2000), 'x'.repeat(51_200)]) expect(clean(whole)).toBe(whole);
  expect(clean('€'.repeat(20_000))).toMatch(/^€{17066}\n\n\[Output truncated/);
});

test('a pass is for one caller, one input and one use', () => {
  const passes = new Passes();
  const call = { tool: 'save', input: { note: 'a' } };
  passes.meet('pi');
  passes.meet('shell');
  for (const caller of ['pi', 'shell']) passes.issue(caller, call, { allow: false, reason: '', mayAsk: true });
  expect(passes.redeem('shell', call)).toBe(false);
  expect(passes.redeem('pi', { ...call, input: { note: 'b' } })).toBe(false);
  expect([passes.redeem('pi', call), passes.redeem('pi', call)]).toEqual([true, false]);
  passes.issue('shell', call, { allow: true });
  passes.lapse('pi');
  expect(passes.redeem('shell', call)).toBe(false);
});

test('an idle bridge keeps its session but no connection, and listens again when it is used', async () => {
  const server = await startWorkspaceServer('key');
  onTestFinished(server.close);
  const signals: AbortSignal[] = [];
  const send = async ({ url, ...request }) => {
    signals.push(request.signal);
    const { status, headers, body } = await fetch(url, request);
    return { status, headers: Object.fromEntries(headers), body };
  };
  const endpoint = {
    owner: serverOwner('p', 's'),
    route: { url: server.url, headers: {} },
    plainHeaders: { authorization: 'Bearer key' },
    seconds: 60,
  };
  const bridge = new Bridge({ send, secrets: { known: [] } }, endpoint, () => {});
  const open = () => signals.filter(({ aborted }) => !aborted).length;
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());

  await bridge.refresh();
  await until('only the stream of notifications', () => open() === 1);
  const [rest] = timers.mock.calls.findLast(([, delay]) => delay === 30_000);
  rest();
  await until('no connection', () => open() === 0);

  server.tools.pop();
  await bridge.refresh();
  expect(bridge.catalogue.tools).toHaveLength(3);
  await until('a new stream', () => server.count('GET') === 2);
  expect(server.count('initialize')).toBe(1);
  await bridge.close();
});
