import type { RpcCommand, RpcExtensionUIResponse, RpcResponse } from '@earendil-works/pi-coding-agent';
import { PierError, type Problem } from '../../shared/problem.ts';
import { endsWithin, Serial } from '../platform/async.ts';
import { forEachInSlices } from '../platform/breathe.ts';
import { jsonPieces } from '../platform/json-pieces.ts';
import { LineSplitter } from '../platform/lines.ts';
import { LastWords } from '../processes/last-words.ts';
import { type Command, type PiChild, spawnPi } from './pi-child.ts';
import { isRepeat, type PiRecord, parseRecord } from './records.ts';

const MAX_RECORD_MB = 64;
const LARGE_CHUNK_BYTES = 4096;
/** pi leaves within a second of either request, unless it is blocked. */
const STAGE_MS = 1500;

export type Success<Type> = Extract<RpcResponse, { command: Type; success: true }>;

/** One `pi --mode rpc`: its framing, its calls and its end. */
export class PiProcess {
  /** Resolves, however pi ended, with how to tell the user if they did not ask for it. */
  readonly ended: Promise<Problem>;
  readonly #child: PiChild;
  readonly #calls = new Map<string, (response: RpcResponse) => void>();
  readonly #waits = new Set<(error: PierError) => void>();
  readonly #writes = new Serial();
  readonly #lastWords = new LastWords();
  #end: Problem | undefined;
  #lastId = 0;
  #stopping: Promise<unknown> | undefined;

  constructor(pi: Command | PiChild, onRecord: (record: PiRecord) => void) {
    this.#child = 'file' in pi ? spawnPi(pi) : pi;
    const lines = new LineSplitter(MAX_RECORD_MB * 1024 * 1024, () =>
      this.#lastWords.hear(`[a line of over ${MAX_RECORD_MB} MB]\n`),
    );
    const { stdout } = this.#child;
    stdout.on('data', (chunk: Buffer) => {
      // One large chunk for each turn of the event loop, so that a flood holds up pi and not Pier.
      if (chunk.length > LARGE_CHUNK_BYTES) {
        stdout.pause();
        setImmediate(() => stdout.resume());
      }
      for (const line of lines.split(chunk)) {
        if (isRepeat(line)) continue;
        const record = parseRecord(line);
        if (!record) this.#lastWords.hear(`${line}\n`);
        else if (record.type === 'response') this.#calls.get(record.id ?? '')?.(record);
        else onRecord(record);
      }
    });
    this.#child.stderr.setEncoding('utf8').on('data', (text: string) => this.#lastWords.hear(text));
    this.#child.stdin.on('error', () => {}); // A write that races pi's exit; the exit is what gets reported.
    this.ended = this.#awaitEnd(lines);
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  async call<C extends RpcCommand>(command: C): Promise<Success<C['type']>> {
    const id = String(++this.#lastId);
    const answered = new Promise<RpcResponse>((resolve) => this.#calls.set(id, resolve));
    this.send({ ...command, id });
    const response = await this.whileAlive(answered).finally(() => this.#calls.delete(id));
    if (response.success) return response as Success<C['type']>;
    throw new PierError({
      code: 'invalid',
      message: `pi refused: ${response.error}`,
      hint: 'Correct that and try again.',
    });
  }

  send(message: RpcCommand | RpcExtensionUIResponse): void {
    const { stdin } = this.#child;
    const write = (piece: string): boolean => stdin.writable && stdin.write(Buffer.from(piece));
    void this.#writes.run(() => forEachInSlices(jsonPieces(message), write));
  }

  /** Waits for something that only a living pi can bring about. */
  whileAlive<T>(work: Promise<T>): Promise<T> {
    if (this.#end) return Promise.reject(new PierError(this.#end));
    return new Promise((resolve, reject) => {
      this.#waits.add(reject);
      work.then(resolve, reject).finally(() => this.#waits.delete(reject));
    });
  }

  /** In stages, because the first two let pi end its shell commands and save its files. */
  async stop(): Promise<void> {
    this.#stopping ??= (async () => {
      await this.#writes.run(async () => this.#child.stdin.end());
      if (await endsWithin(STAGE_MS, this.ended)) return;
      this.#child.kill('SIGTERM');
      if (!(await endsWithin(STAGE_MS, this.ended))) this.kill();
    })();
    await this.ended;
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }

  async #awaitEnd(lines: LineSplitter): Promise<Problem> {
    const problem = await this.#child.ended;
    while (this.#child.stdout.read() !== null); // What a pause has held back.
    this.#lastWords.hear(lines.takeRest());
    this.#end = { details: this.#lastWords.text || undefined, ...problem };
    for (const reject of this.#waits) reject(new PierError(this.#end));
    return this.#end;
  }
}
