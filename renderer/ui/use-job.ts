import { useEffect, useRef, useState } from 'react';

/** A job's own success may be what takes its page away, so it still counts. */
const LEFT = 'left';

export interface Job<Update> {
  /** What it has reported, while it runs and after. */
  updates: Update[];
  isRunning: boolean;
  /** Gives nothing if it was cancelled. */
  run<T>(
    call: (options: { signal: AbortSignal; onUpdate(update: Update): void }) => Promise<T>,
  ): Promise<T | undefined>;
  cancel(): void;
}

/** A long call that reports as it goes, can be cancelled, and ends with the page that started it. */
export function useJob<Update>(): Job<Update> {
  const [updates, setUpdates] = useState<Update[]>([]);
  const [isRunning, setRunning] = useState(false);
  const current = useRef<AbortController>(undefined);
  useEffect(() => () => current.current?.abort(LEFT), []);
  return {
    updates,
    isRunning,
    cancel: () => current.current?.abort(),
    async run<T>(call: Parameters<Job<Update>['run']>[0]): Promise<T | undefined> {
      current.current?.abort();
      const job = new AbortController();
      const { signal } = job;
      current.current = job;
      setUpdates([]);
      setRunning(true);
      try {
        const result = await call({
          signal,
          onUpdate: (update) => signal.aborted || setUpdates((all) => [...all, update]),
        });
        return signal.aborted && signal.reason !== LEFT ? undefined : (result as T);
      } catch (error) {
        if (!signal.aborted) throw error;
        return undefined;
      } finally {
        if (current.current === job) setRunning(false);
      }
    },
  };
}
