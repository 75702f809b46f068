import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_USAGE } from '../../shared/conversation.ts';
import { describeCall } from '../../shared/tool-text.ts';
import { EMPTY_TRANSCRIPT, reduceTranscript } from '../../shared/transcript.ts';

const reply = (text: string, failed = false) => ({ type: 'reply', text, thinking: '', failed, usage: NO_USAGE });
const tool = (id: string) => ({ type: 'tool_started', id, tool: 'bash', input: {} });
const itemsAfter = (...events) => reduceTranscript(EMPTY_TRANSCRIPT, events).items;

const TURN = [
  { type: 'turn_started', prompt: 'hi' },
  { type: 'user', text: 'hi' },
  { type: 'text', delta: 'Half' },
  reply('Half', true),
  { type: 'retry', attempt: 1, maxAttempts: 3, reason: '500' },
  { type: 'text', delta: 'Who' },
  { type: 'text', delta: 'le' },
  reply('Whole'),
  tool('a'),
  { type: 'tool_output', id: 'a', output: 'o' },
  { type: 'tool_finished', id: 'a', output: 'ok', failed: false },
  { type: 'settled', status: 'completed', unanswered: [] },
];

test('a retry drops the failed attempt’s text', () => {
  expect(itemsAfter(...TURN.slice(0, 5))).toEqual([{ kind: 'user', text: 'hi' }]);
  expect(itemsAfter(...TURN)).toMatchObject([
    { text: 'hi' },
    { text: 'Whole', state: 'done' },
    { output: 'ok', state: 'done' },
    { kind: 'ending', status: 'completed' },
  ]);
});

test('a snapshot at any point, followed by the later events, gives the same transcript and is itself unchanged', () => {
  return fc.assert(
    fc.property(fc.nat(TURN.length), (cut) => {
      const snapshot = reduceTranscript(EMPTY_TRANSCRIPT, TURN.slice(0, cut));
      const copy = structuredClone(snapshot);
      expect(reduceTranscript(snapshot, TURN.slice(cut))).toEqual(reduceTranscript(EMPTY_TRANSCRIPT, TURN));
      expect(snapshot).toEqual(copy);
    }),
  );
});

test('a crash leaves nothing running', () => {
  const items = itemsAfter(
    tool('a'),
    { type: 'text', delta: 'So far' },
    { type: 'settled', status: 'failed', unanswered: [] },
  );
  expect(items).toMatchObject([{ state: 'failed' }, { text: 'So far', state: 'failed' }, { kind: 'ending' }]);
});

test('an id that a gateway uses again does not rewrite an earlier call', () => {
  const finished = (output) => ({ type: 'tool_finished', id: 'same', output, failed: false });
  expect(
    itemsAfter(tool('same'), finished('1'), tool('same'), tool('same'), finished('2'), finished('3')).map(
      ({ output }) => output,
    ),
  ).toEqual(['1', '2', '3']);
});

test('a command cannot hide or reorder a part of itself', () => {
  const { subject } = describeCall({ id: '', tool: 'bash', input: { command: 'rm x\rls \u202Etxt\n\tnext' } });
  expect(subject).toBe('rm x\\u{d}ls \\u{202e}txt\n\tnext');
});
