import { useEffect, useEffectEvent, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';

interface Fetched<T> {
  value?: T;
  problem?: Problem;
}

/** Asks when shown, and again when `version` changes. The last answer stays until the next arrives. */
export function useFetched<T>(fetch: () => Promise<T>, version?: unknown): Fetched<T> {
  const [fetched, setFetched] = useState<Fetched<T>>({});
  const ask = useEffectEvent((_version: unknown) => fetch());
  useEffect(() => {
    let isCurrent = true;
    ask(version).then(
      (value) => isCurrent && setFetched({ value }),
      (error) => isCurrent && setFetched({ problem: problemOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [version]);
  return fetched;
}
