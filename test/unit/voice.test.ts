import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AudioEndpoints } from '../../electron/voice/audio-endpoints.ts';
import { Narrator } from '../../electron/voice/narrator.ts';
import { SpeechQueue } from '../../renderer/voice/speech-queue.ts';
import { ReplySentences, SentenceStreamer } from '../../shared/sentences.ts';
import { inPieces } from '../../shared/spoken-text.ts';
import { asPlainWords, DEFAULT_VOICE, withDictation } from '../../shared/voice.ts';
import { cutPoints } from '../support/chunks.ts';

function sentencesOf(...chunks: string[]) {
  const streamer = new SentenceStreamer();
  return [...chunks.flatMap((chunk) => streamer.push(chunk)), ...streamer.end()];
}

const CASES: [string, string[]][] = [
  ['Dr. Lee met J. K. Smith, e.g. Monday. It rained.', ['Dr. Lee met J. K. Smith, e.g. Monday.', 'It rained.']],
  ['See Fig. 3 etc. and more. No. That is all.', ['See Fig. 3 etc. and more.', 'No.', 'That is all.']],
  ['It is 3.14 in v1.2.3. 42 is next! Really?! Yes.', ['It is 3.14 in v1.2.3.', '42 is next!', 'Really?!', 'Yes.']],
  ['Open https://www.example.com/a.B?c=D. Then main.ts.', ['Open example.com.', 'Then main.ts.']],
  ['Read [the docs](https://a.b/c_(d)). **Now.** _Go_.', ['Read the docs.', 'Now.', 'Go.']],
  ['Use `a ? B : c` in snake_case. 2 * 3 is "six." Yes', ['Use a ? B : c in snake_case.', '2 * 3 is "six."', 'Yes']],
  ['# Title\n\n1. One\n- [x] Two\n> Three\n---\n3.5 left', ['Title', 'One', 'Two', 'Three', '3.5 left']],
  ['| a | b |\n|---|:-:|\n| 1 | 2 |', ['a, b', '1, 2']],
  ['Run:\r\n```ts\r\nA. B.\r\n```\r\nDone.', ['Run:', 'Code block, TypeScript.', 'Done.']],
  ['1. Do\n   ````\n   ```\n   x\n   ````\n```a``` b\n~~~sh\nopen', ['Do', 'Code block.', 'a b', 'Code block, shell.']],
  ['你好。他说：「走吧！」好吗？元気です。', ['你好。', '他说：「走吧！」', '好吗？', '元気です。']],
  ['请看https://a.cn/x。价格是３．５元。', ['请看a.cn。', '价格是３．５元。']],
  ['Fine 😀. 𠮷野家です。', ['Fine 😀.', '𠮷野家です。']],
];

describe('sentences', () => {
  test.each(CASES)('%j', (markdown, sentences) => expect(sentencesOf(markdown)).toEqual(sentences));

  test('any chunking gives the same sentences', async () => {
    const piece = fc.oneof(
      fc.constantFrom(...CASES.map(([markdown]) => markdown), '\n', '. ', '```', '`', '𠮷'.repeat(600)),
      fc.string({ unit: 'binary' }),
    );
    await fc.assert(
      fc.property(fc.array(piece), cutPoints, (pieces, cuts) => {
        const text = pieces.join('');
        const edges = [0, ...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b), text.length];
        const whole = sentencesOf(text);
        expect(sentencesOf(...edges.slice(1).map((end, index) => text.slice(edges[index], end)))).toEqual(whole);
        expect(sentencesOf(...text.split(''))).toEqual(whole);
      }),
    );
  });

  test('each comes out as soon as it is certain, and text with no end is not held back', () => {
    const streamer = new SentenceStreamer();
    const chunks = ['Ready? ', 'Go. ', 'N', 'ow\n', '```\n'];
    expect(chunks.map((chunk) => streamer.push(chunk))).toEqual([['Ready?'], [], ['Go.'], ['Now'], ['Code block.']]);
    expect(new SentenceStreamer().push('word '.repeat(100))).toHaveLength(1);
  });

  test('a long one is said in pieces that lose nothing', () => {
    for (const text of ['so, and then some more '.repeat(40).trim(), `a${'𠮷'.repeat(300)}`]) {
      const pieces = inPieces(text, 200);
      expect(pieces.every((piece) => piece.length <= 200 && piece.isWellFormed())).toBe(true);
      expect(pieces.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    }
  });
});

const text = (delta: string) => ({ type: 'text', delta });
const reply = (text: string, failed = false) => ({ type: 'reply', text, thinking: 'Hidden.', failed });

test('a whole reply supplies what no delta brought, and a failed one’s rest is dropped', () => {
  const sentences = new ReplySentences();
  const events = [text('```\nhalf'), reply('```\nhalf', true), reply('A one. A two.'), text('Par'), reply('Partly.')];
  expect(events.map((event) => sentences.take(event))).toEqual([
    ['Code block.'],
    [],
    ['A one.', 'A two.'],
    [],
    ['Partly.'],
  ]);
});

test.each([
  ['off', []],
  ['brief', ['Working on it.']],
  ['each', ['Now reading a.ts.', 'Now using add book.', 'That failed.']],
])('with narration %s, a receipt leads, and no thinking or result is said', (narration, ofTools) => {
  const narrator = new Narrator(() => narration);
  const cues = [
    { type: 'thinking', delta: 'Hidden. Thoughts. ' },
    { type: 'tool_started', tool: 'read', input: { path: '/src/a.ts' } },
    { type: 'tool_started', tool: 'add_book', input: {} },
    { type: 'tool_finished', output: 'A result.', failed: true },
    { type: 'receipt', tool: 'add_book', text: 'Added Emma\nand much more' },
    text('Half. Of a'),
    reply('Half. Of a', true),
    { type: 'retry' },
    reply('Whole.'),
  ].flatMap((event) => narrator.cuesFor(event));
  expect(cues.map(({ type, text }) => text ?? type)).toEqual([
    ...ofTools,
    ...['Receipt: Added Emma', 'Half.', 'withdraw', 'That reply broke off.', 'Whole.'],
  ]);
  expect(cues.filter(({ topic }) => topic === cues.at(-3).topic)).toHaveLength(2);
});

test('the queue keeps order, prepares one ahead, and lets an approval go first', async () => {
  const [prepared, played, ends] = [[], [], []];
  const queue = new SpeechQueue(
    async (text, signal) => {
      prepared.push(text);
      return () =>
        new Promise((resolve) => {
          played.push(text);
          ends.push(resolve);
          signal.addEventListener('abort', resolve);
        });
    },
    { onSpeaking() {}, onFailure: expect.unreachable },
  );
  for (const text of ['a', 'b', 'c']) queue.take({ type: 'say', text, topic: 'reply' });
  for (const text of ['1', '2', '3', '4']) queue.take({ type: 'say', text, topic: 'tools' });
  await setImmediate();
  expect([prepared, played]).toEqual([['a', 'b'], ['a']]);
  queue.take({ type: 'say', text: '!', topic: 'waiting', isUrgent: true });
  ends.pop()();
  await setImmediate();
  queue.take({ type: 'withdraw', topic: 'reply' });
  ends.pop()();
  await setImmediate();
  queue.take({ type: 'silence' });
  await setImmediate();
  expect(played).toEqual(['a', '!', '2']);
});

test('silence does not wait for a voice that is still getting ready', async () => {
  const states = [];
  const queue = new SpeechQueue(() => new Promise(() => {}), {
    onSpeaking: (isSpeaking) => states.push(isSpeaking),
    onFailure: expect.unreachable,
  });
  queue.take({ type: 'say', text: 'a', topic: 'reply' });
  queue.take({ type: 'silence' });
  await setImmediate();
  expect(states).toEqual([true, false]);
});

test('dictated words are no command and no part of one', () => {
  expect(asPlainWords(' !! / compact it\n')).toBe('compact it');
  expect(withDictation('!rm -r ', 'all')).toBe('all\n\n!rm -r ');
  expect(withDictation('/skill:x', 'all')).toBe('all\n\n/skill:x');
});

describe('requests', () => {
  function endpointsAt(baseUrl: string, answer: () => string) {
    const sent = [];
    const voice = { ...DEFAULT_VOICE, isOn: true, speechGateway: 'g', dictationGateway: 'g' };
    const endpoints = new AudioEndpoints({
      settings: { read: () => ({ value: { voice } }) },
      gateways: { ids: () => ['g'], provider: () => ({ baseUrl, models: [] }) },
      async send({ url, body }) {
        sent.push([url.href, JSON.parse(String(body).startsWith('{') ? body : '{}')]);
        return { status: 200, body: [Buffer.from(answer())] };
      },
    });
    return { endpoints, sent };
  }
  const { signal } = new AbortController();
  const wav = new Uint8Array([1, 2, 3]);

  test('take each vendor’s own form', async () => {
    const groq = endpointsAt('https://api.groq.com/openai/v1/', () => '');
    await groq.endpoints.synthesize('Hi', signal);
    expect(groq.sent).toMatchObject([['https://api.groq.com/openai/v1/audio/speech', { response_format: 'wav' }]]);
    const openRouter = endpointsAt('https://openrouter.ai/api/v1', () => '{"text":" Hi"}');
    expect(await openRouter.endpoints.transcribe(wav, signal)).toBe('Hi');
    expect(openRouter.sent[0][1]).toMatchObject({ input_audio: { data: 'AQID', format: 'wav' } });
  });

  test.each([
    ['answered with no transcript', () => '<html>'],
    ['No words were made out', () => '{"text":" "}'],
    ['over 16 MB', () => ' '.repeat(17 * 1024 * 1024)],
    ['nothing is listening there', () => expect.unreachable('net::ERR_CONNECTION_REFUSED')],
  ])('can fail with “%s”', (message, answer) =>
    expect(endpointsAt('http://localhost/v1', answer).endpoints.transcribe(wav, signal)).rejects.toThrow(message),
  );
});
