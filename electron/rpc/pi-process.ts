import { stripVTControlCharacters } from 'node:util';
import type { RpcCommand, RpcExtensionUIResponse, RpcResponse } from '@earendil-works/pi-coding-agent';
import { execa, type ResultPromise } from 'execa';
import { PierError, type Problem } from '../../shared/problem.ts';
import { endsWithin } from '../platform/async.ts';
import { LineSplitter } from '../platform/lines.ts';
import { onlyStdio, whyNotStarted } from '../processes/stdio.ts';
import { type PiRecord, parseRecord } from './records.ts';

const MAX_RECORD_MB = 64;
const LAST_WORDS_LENGTH = 2000;
/** pi leaves within a second of either request, unless it is blocked. */
const STAGE_MS = 1500;
/** After an exit, for the pipes to drain. A surviving grandchild may hold them open for good. */
const DRAIN_MS = 200;

export type Success<Type> = Extract<RpcResponse, { command: Type; success: true }>;

export interface Command {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** One `pi --mode rpc`: its framing, its calls and its end. */
export class PiProcess {
  /** Resolves, however pi ended, with how to tell the user if they did not ask for it. */
  readonly ended: Promise<Problem>;
  readonly #child: ResultPromise<{ stdio: ['pipe', 'pipe', 'pipe']; buffer: false; reject: false }>;
  readonly #calls = new Map<string, (response: RpcResponse) => void>();
  readonly #waits = new Set<(error: PierError) => void>();
  #end: Problem | undefined;
  #lastId = 0;
  #lastWords = '';
  #stopping: Promise<unknown> | undefined;

  constructor({ file, args, cwd, env }: Command, onRecord: (record: PiRecord) => void) {
    this.#child = execa(file, args, {
      cwd,
      env,
      extendEnv: false,
      stdio: onlyStdio('pipe', 'pipe', 'pipe'),
      buffer: false,
      reject: false,
      forceKillAfterDelay: false,
      // Ctrl+C in Pier's terminal must not reach pi, which would die of it and leave its commands running.
      detached: process.platform !== 'win32',
    });

    const lines = new LineSplitter(MAX_RECORD_MB * 1024 * 1024, () =>
      this.#hear(`[a line of over ${MAX_RECORD_MB} MB]\n`),
    );
    this.#child.stdout.on('data', (chunk: Buffer) => {
      for (const line of lines.split(chunk)) {
        const record = parseRecord(line);
        if (!record) this.#hear(`${line}\n`);
        else if (record.type === 'response') this.#calls.get(record.id ?? '')?.(record);
        else onRecord(record);
      }
    });
    this.#child.stderr.setEncoding('utf8').on('data', (text: string) => this.#hear(text));
    this.#child.stdin.on('error', () => {}); // A write that races pi's exit; the exit is what gets reported.
    this.ended = this.#awaitEnd(lines, [cwd, file]);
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
    if (this.#child.stdin.writable) this.#child.stdin.write(`${JSON.stringify(message)}\n`);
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
      this.#child.stdin.end();
      if (await endsWithin(STAGE_MS, this.ended)) return;
      this.#child.kill('SIGTERM');
      if (!(await endsWithin(STAGE_MS, this.ended))) this.kill();
    })();
    await this.ended;
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }

  #hear(text: string): void {
    this.#lastWords = (this.#lastWords + text).slice(-LAST_WORDS_LENGTH);
  }

  async #awaitEnd(lines: LineSplitter, neededPaths: string[]): Promise<Problem> {
    const how = await Promise.race([
      new Promise<string>((resolve) => {
        this.#child.nodeChildProcess.once('exit', (code, signal) =>
          resolve(signal ?? whyNotStarted(code, neededPaths) ?? `exit code ${code}`),
        );
      }),
      this.#child.then((result) => (result.failed && result.code) || 'it could not be started'),
    ]);
    await endsWithin(DRAIN_MS, this.#child);
    this.#hear(lines.takeRest());
    this.#end = {
      code: 'crashed',
      message: `pi stopped unexpectedly (${how}).`,
      hint: 'Send a prompt to resume the conversation.',
      details: stripVTControlCharacters(this.#lastWords).trim() || undefined,
    };
    for (const reject of this.#waits) reject(new PierError(this.#end));
    return this.#end;
  }
}
