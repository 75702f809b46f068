// What is shown live and what is read back from pi's file must be one transcript.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LineSplitter } from '../../electron/platform/lines.ts';
import { parseRecord } from '../../electron/rpc/records.ts';
import { translateRecord } from '../../electron/rpc/translate.ts';
import { EMPTY_TRANSCRIPT, reduceTranscript } from '../../shared/transcript.ts';
import { chunksOf, cutPoints } from '../support/chunks.ts';
import { piScript } from '../support/cli.ts';
import { itemsInFile, PNG } from '../support/conversation.ts';
import { bash, read, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { BUILT_IN_PI, OLD_PIS, piPath } from '../support/pis.ts';

const pier = useHeadlessPier();

const call = fc.constantFrom(
  bash('echo one; echo 二\u2028三'),
  bash('printf "\\033[31mred\\033[0m"; exit 3'),
  read('missing.txt'),
  read('dot.png'),
  write('note.txt', 'old\n'),
  { tool: 'edit', input: { path: 'note.txt', edits: [{ oldText: 'old', newText: 'new' }] } },
);
const words = fc.string({ unit: 'grapheme', maxLength: 30 });
const step = fc.record({ text: words, calls: fc.array(call, { minLength: 1, maxLength: 3 }) });
const last = fc.oneof({ arbitrary: fc.record({ text: words }), weight: 3 }, fc.constant({ error: { status: 400 } }));
const turn = fc.tuple(fc.array(step, { maxLength: 2 }), last).map(([steps, end]) => [...steps, end]);

describe.each([BUILT_IN_PI, ...OLD_PIS])('pi %s', (version) => {
  test('a live transcript equals the one read back from the file', async () => {
    const { cli, gateway } = pier;
    const name = `on-${version}`;
    const cwd = await cli.addProfile(name, gateway.url, { permissions: 'auto' });
    cli.editProfile(name, { pi: version === BUILT_IN_PI ? version : piPath(version) });
    writeFileSync(join(cwd, 'dot.png'), Buffer.from(PNG, 'base64'));

    let live = EMPTY_TRANSCRIPT;
    let id: string;
    for (const replies of await fc.sample(turn, { numRuns: 8 })) {
      gateway.script = () => replies.shift();
      const { stdout } = await cli.exec([
        'run',
        '--stream',
        ...(id ? ['--conversation', id] : ['--profile', name]),
        'go',
      ]);
      for (const { conversation, ...event } of stdout.split('\n').map((line) => JSON.parse(line))) {
        id = conversation;
        live = reduceTranscript(live, [event]);
      }
      expect(await itemsInFile(cli.home.sessionFile(name, id))).toEqual(live.items);
    }
    expect(new Set(live.items.map(({ kind, state }) => `${kind} ${state}`))).toContain('tool failed');
    expect(live.items.filter(({ kind }) => kind === 'ending')).toHaveLength(8);
  });
});

test('any chunking of pi’s output gives the same transcript', async () => {
  const { machine, gateway } = pier;
  const provider = { baseUrl: gateway.url, api: 'openai-completions', apiKey: 'key', models: [{ id: 'm1' }] };
  const agentDir = machine.folder('plain-pi', { 'models.json': JSON.stringify({ providers: { g: provider } }) });
  const replies = [
    { text: 'Één 🙂 moment', calls: [bash('echo 二\u2028三')] },
    { text: 'Line\r\nand line\u2029 done' },
  ];
  gateway.script = () => replies.shift();
  const { stdout } = await execa(process.execPath, [piScript, '--mode', 'json', '--model', 'g/m1', 'go'], {
    cwd: agentDir,
    env: { ...machine.env, PI_CODING_AGENT_DIR: agentDir },
    extendEnv: false,
    stdin: 'ignore',
    stripFinalNewline: false,
  });

  const itemsFrom = (chunks: Buffer[]) => {
    const splitter = new LineSplitter(1e6, () => {});
    const records = chunks.flatMap((chunk) => [...splitter.split(chunk)]).map(parseRecord);
    return records.reduce(
      (shown, record) => reduceTranscript(shown, translateRecord(record, shown.items)),
      EMPTY_TRANSCRIPT,
    ).items;
  };
  const whole = itemsFrom([Buffer.from(stdout)]);
  expect(whole.map((item) => item.text ?? item.output)).toEqual([
    'go',
    'Één 🙂 moment',
    '二\u2028三\n',
    'Line\r\nand line\u2029 done',
  ]);
  await fc.assert(fc.property(cutPoints, (cuts) => void expect(itemsFrom(chunksOf(stdout, cuts))).toEqual(whole)));
});
