import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { readPage } from '../../electron/history/session-file.ts';
import { replay } from '../../electron/rpc/replay.ts';
import { itemsInFile } from '../support/conversation.ts';
import { Machine } from '../support/machine.ts';

const machine = new Machine();
afterAll(() => machine.stop());

const header = JSON.stringify({ type: 'session', version: 3, id: 's', cwd: '/work' });
const prompt = (id, parentId) =>
  JSON.stringify({ type: 'message', id, parentId, message: { role: 'user', content: id } });

const fileOf = (lines: string[], end = '\n') =>
  join(machine.folder('sessions', { 's.jsonl': [header, ...lines].join(end) }), 's.jsonl');

async function promptsIn(...lines: string[]) {
  return (await itemsInFile(fileOf(lines))).filter(({ kind }) => kind === 'user').map(({ text }) => text);
}

test('follows the branch that pi would resume', async () => {
  expect(await promptsIn(prompt('a', null), prompt('abandoned', 'a'), prompt('b', 'a'))).toEqual(['a', 'b']);
});

test('reads pi’s first format, whose entries have no ids', async () => {
  const old = (content) => JSON.stringify({ type: 'message', message: { role: 'user', content } });
  expect(await promptsIn(old('a'), old('b'))).toEqual(['a', 'b']);
});

test('a torn or foreign line costs only itself', async () => {
  const misshapen = JSON.stringify({ type: 'message', id: 'd', parentId: 'c', message: { role: 'assistant' } });
  expect(
    await promptsIn(
      prompt('a', null),
      prompt('b', 'a').slice(0, 30),
      'null',
      '[1]',
      prompt('c', 'b'),
      misshapen,
      prompt('e', 'd'),
      '{"type":"other","id":"x"}',
      '{"ty',
    ),
  ).toEqual(['a', 'c', 'e']);
});

test('the pages of a long conversation add up to the whole, with steered turns uncut', async () => {
  const usage = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, cost: { total: 0 } };
  const reply = (stopReason, content) => ({ role: 'assistant', provider: 'g', model: 'm', usage, stopReason, content });
  const stepOf = (steers, length) => [
    reply('toolUse', [{ type: 'toolCall', id: 'c', name: 'ls', arguments: {} }]),
    { role: 'toolResult', toolCallId: 'c', content: 'é'.repeat(length), isError: false },
    ...(steers ? [{ role: 'user', content: 'steer' }] : []),
  ];
  const turns = fc.array(fc.array(fc.tuple(fc.boolean(), fc.nat(9000)), { maxLength: 4 }), {
    minLength: 60,
    maxLength: 90,
  });
  const property = fc.asyncProperty(turns, fc.constantFrom('\n', '\r\n'), async (steps, end) => {
    const entries = steps
      .flatMap((turn) => [
        { role: 'user', content: 'go' },
        ...turn.flatMap(([steers, length]) => stepOf(steers, length)),
        reply('stop', [{ type: 'text', text: 'done' }]),
      ])
      .map((message, at) => ({
        type: 'message',
        id: `${at}`,
        parentId: at ? `${at - 1}` : null,
        message: { ...message, timestamp: at },
      }));
    const path = fileOf(
      entries.map((entry) => JSON.stringify(entry)),
      end,
    );
    expect((await readPage(path)).entries.length).toBeLessThan(100);
    expect(await itemsInFile(path)).toEqual(replay(entries).items);
  });
  await fc.assert(property, { numRuns: 10 });
});
