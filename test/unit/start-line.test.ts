import { afterEach, expect, test, vi } from 'vitest';
import { StartLine } from '../../electron/launch/start-line.ts';

afterEach(() => vi.useRealTimers());

test('pis start in order and one for each core, and neither a stop nor a hung one keeps the others waiting', async () => {
  vi.useFakeTimers();
  const line = new StartLine(2);
  const starts = Array.from({ length: 6 }, () => ({ ...Promise.withResolvers(), stop: new AbortController() }));
  const begun: number[] = [];
  for (const [index, { promise, stop }] of starts.entries())
    void line.inTurn(stop.signal, () => {
      begun.push(index);
      line.occupy(promise);
    });
  const begunAfter = async (ms: number) => {
    await vi.advanceTimersByTimeAsync(ms);
    return begun;
  };

  expect(await begunAfter(0)).toEqual([0, 1]);
  starts[1].resolve();
  expect(await begunAfter(0)).toEqual([0, 1, 2]);
  starts[5].stop.abort();
  expect(await begunAfter(0)).toEqual([0, 1, 2, 5]);
  expect(await begunAfter(2000)).toEqual([0, 1, 2, 5, 3, 4]);
});
