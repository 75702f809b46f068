import { Writable } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { paced } from '../../electron/secrets/paced.ts';

afterEach(() => vi.useRealTimers());

test('the start of a stream passes at once, the rest in bursts, and all that came before a break', async () => {
  vi.useFakeTimers();
  const bursts: number[] = [];
  const to = new Writable({
    writev(chunks, done) {
      bursts.push(chunks.length);
      done();
    },
  });
  async function* words() {
    for (let count = 0; count < 35; count++) {
      yield Buffer.from('tide ');
      vi.advanceTimersByTime(5);
    }
    throw new Error('The connection was reset.');
  }
  const relay = async () => {
    for await (const chunk of paced(words(), to)) to.write(chunk);
  };

  await expect(relay()).rejects.toThrow('reset');
  expect(bursts).toEqual([...Array(20).fill(1), 6, 6, 3]);
});
