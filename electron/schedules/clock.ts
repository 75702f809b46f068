export interface Clock {
  /** Milliseconds since the epoch. It jumps when the machine sleeps or its time is set, and timers do not. */
  now(): number;
  /** Returns what cancels it. */
  after(ms: number, task: () => void): () => void;
}

export const SYSTEM_CLOCK: Clock = {
  now: () => Date.now(),
  after(ms, task): () => void {
    const timer = setTimeout(task, ms);
    return () => clearTimeout(timer);
  },
};
