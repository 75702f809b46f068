import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { flatMapInSlices } from '../../electron/platform/breathe.ts';
import { jsonPieces } from '../../electron/platform/json-pieces.ts';

test('jobs that run at once share one slice, and each keeps its order', async () => {
  let stepsInTask = 0;
  let mostSteps = 0;
  const step = (item: number) => {
    if (stepsInTask++ === 0) setImmediate(() => (stepsInTask = 0));
    mostSteps = Math.max(mostSteps, stepsInTask);
    for (const end = performance.now() + 4; performance.now() < end;);
    return [item];
  };
  const items = [1, 2, 3, 4, 5, 6, 7, 8];
  const jobs = items.map(() => flatMapInSlices(items, step));
  expect(await Promise.all(jobs)).toEqual(items.map(() => items));
  expect(mostSteps).toBeLessThanOrEqual(6); // Three fit a slice, and the count may be reset one slice late.
});

test('pieces of JSON join to the line that would have been made whole', async () => {
  await fc.assert(
    fc.property(fc.object({ withDate: true, withUnicodeString: true }), (value) => {
      expect([...jsonPieces(value)].join('')).toBe(`${JSON.stringify(value)}\n`);
    }),
  );
  const long = { images: [{ data: `x${'🌊"\n🌊'.repeat(1_000_000)}` }], left: undefined };
  const pieces = [...jsonPieces(long)];
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(1_500_000);
  const sent = Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
  expect(JSON.parse(String(sent)).images[0].data === long.images[0].data).toBe(true);
});
