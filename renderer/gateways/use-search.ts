import { useEffect, useRef, useState } from 'react';

export interface Search {
  /** How many models have been listed so far, while a search runs. */
  count: number | undefined;
  /** Gives nothing if it was cancelled. */
  run<T>(call: (options: { signal: AbortSignal; onUpdate(count: number): void }) => Promise<T>): Promise<T | undefined>;
  cancel(): void;
}

/** A search for models, which ends with the page that started it. */
export function useSearch(): Search {
  const [count, setCount] = useState<number>();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  return {
    count,
    cancel: () => running.current?.abort(),
    run: async (call) => {
      running.current = new AbortController();
      const { signal } = running.current;
      setCount(0);
      try {
        const result = await call({ signal, onUpdate: setCount });
        return signal.aborted ? undefined : result;
      } catch (error) {
        if (!signal.aborted) throw error;
        return undefined;
      } finally {
        setCount(undefined);
      }
    },
  };
}
