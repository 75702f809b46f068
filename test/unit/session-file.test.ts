import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readSession } from '../../electron/history/session-file.ts';
import { Machine } from '../support/machine.ts';

const machine = new Machine();
afterAll(() => machine.stop());

const header = JSON.stringify({ type: 'session', version: 3, id: 's', cwd: '/work' });
const prompt = (id, parentId) =>
  JSON.stringify({ type: 'message', id, parentId, message: { role: 'user', content: id } });

async function promptsIn(...lines: string[]) {
  const { events } = await readSession(
    join(machine.folder('sessions', { 's.jsonl': [header, ...lines].join('\n') }), 's.jsonl'),
  );
  return events.filter(({ type }) => type === 'user').map(({ text }) => text);
}

test('follows the branch that pi would resume', async () => {
  expect(await promptsIn(prompt('a', null), prompt('abandoned', 'a'), prompt('b', 'a'))).toEqual(['a', 'b']);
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
      '{"ty',
    ),
  ).toEqual(['a', 'c', 'e']);
});
