import { availableParallelism } from 'node:os';
import { endsWithin, whenAborted } from '../platform/async.ts';

/** A pi that takes longer is waiting for something other than a core. */
const BUSY_MS = 2000;

/**
 * A starting pi keeps a core busy. With more of them than cores, the first is ready no sooner than the last, and Pier
 * itself is starved meanwhile.
 */
export class StartLine {
  readonly #starting = new Set<Promise<unknown>>();
  readonly #cores: number;

  constructor(cores: number = availableParallelism()) {
    this.#cores = cores;
  }

  occupy(started: Promise<unknown>): void {
    const busy: Promise<unknown> = endsWithin(BUSY_MS, started).then(() => this.#starting.delete(busy));
    this.#starting.add(busy);
  }

  /** Calls `start` once a core is free. An interruption ends the wait, so that a stop is not kept waiting. */
  async inTurn<T>(interrupted: AbortSignal, start: () => T): Promise<T> {
    while (this.#starting.size >= this.#cores && !interrupted.aborted)
      await Promise.race([...this.#starting, whenAborted(interrupted)]);
    return start();
  }
}
