import { addAbortListener } from 'node:events';

/** Timers overflow past this, and then fire at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Resolves once the signal is aborted, at once if it already is. */
export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => addAbortListener(signal, () => resolve()));
}

/** Whether the work ends, well or badly, within the time. */
export function endsWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    const done = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(done, done);
  });
}

/** Runs tasks one after another, whether or not the earlier ones failed. */
export class Serial {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#last.then(task, task);
    this.#last = result;
    return result;
  }
}

/** Many calls become one, after the work in hand, so that telling others never delays it. */
export function coalesced(task: () => void, delayMs = 0): () => void {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      task();
    }, delayMs);
  };
}
