import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { LineSplitter } from '../../electron/platform/lines.ts';
import { parseRecord } from '../../electron/rpc/records.ts';
import { chunksOf, cutPoints } from '../support/chunks.ts';

test('any chunking gives the same lines, cut at LF alone', () => {
  const line = fc.string({ unit: fc.constantFrom('a', '\r', '\u2028', '\u2029', 'é', '日', '🙂'), minLength: 1 });
  return fc.assert(
    fc.property(fc.array(line), cutPoints, (lines, cuts) => {
      const splitter = new LineSplitter(1000, () => {});
      const chunks = chunksOf(lines.map((text) => `${text}\n`).join(''), cuts);
      expect(chunks.flatMap((chunk) => [...splitter.split(chunk)])).toEqual(lines);
    }),
  );
});

test('a line past the limit costs only itself', () => {
  const onOverflow = vi.fn();
  const splitter = new LineSplitter(8, onOverflow);
  const chunks = ['before\n12345', '6789', 'and more', '\n12345678\n'].map((text) => Buffer.from(text));
  expect(chunks.flatMap((chunk) => [...splitter.split(chunk)])).toEqual(['before', '12345678']);
  expect(onOverflow).toHaveBeenCalledOnce();
});

test.each([
  ['{"type":"agent_start"}\r', { type: 'agent_start' }],
  ['Loading…{"type":"agent_start"}', { type: 'agent_start' }],
  ['{oops}{"id":"1","type":"response"}', { id: '1', type: 'response' }],
  ['null', undefined],
  ['42', undefined],
  ['{"no":"type"}', undefined],
  ['a warning', undefined],
])('the record in %j', (line, record) => {
  expect(parseRecord(line)).toEqual(record);
});
