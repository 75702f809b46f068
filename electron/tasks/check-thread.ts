import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf, PierError } from '../../shared/problem.ts';
import { Serial } from '../platform/async.ts';
import type { Judgement } from './result-check.ts';
import type { Schema } from './tool-schema.ts';

const PATIENCE_MS = 20_000;

/** A `ResultCheck` in a worker thread, for the length of one task. */
export class CheckThread {
  /** The tool's. Fails if the schema is not one. */
  readonly parameters: Promise<Schema>;
  readonly #worker: Worker;
  readonly #questions = new Serial();

  constructor(script: string, schema: string) {
    this.#worker = new Worker(script, { workerData: schema }).on('error', () => {}); // Whoever is waiting hears of it.
    this.parameters = this.#answer();
  }

  judge(input: unknown): Promise<Judgement> {
    return this.#questions.run(() => {
      this.#worker.postMessage(input);
      return this.#answer();
    });
  }

  close(): void {
    void this.#worker.terminate();
  }

  async #answer<T>(): Promise<T> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    try {
      return (await once(this.#worker, 'message', { signal }))[0];
    } catch (error) {
      const fault = signal.aborted ? 'it takes too long to check' : messageOf(error);
      throw new PierError({
        code: 'invalid',
        message: `The schema cannot be used: ${fault.slice(0, 400)}.`,
        hint: 'Correct it and try again.',
        field: 'schema',
      });
    }
  }
}
