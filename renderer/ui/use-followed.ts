import { useEffect, useEffectEvent, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';

interface Followed<T> {
  value?: T;
  problem?: Problem;
}

/** The latest update of a call that goes on reporting. It starts afresh whenever `subject` changes. */
export function useFollowed<T>(
  follow: (options: { signal: AbortSignal; onUpdate(value: T): void }) => Promise<unknown>,
  subject?: unknown,
): Followed<T> & { retry(): void } {
  const [followed, setFollowed] = useState<Followed<T>>({});
  const [attempt, setAttempt] = useState(0);
  const followNow = useEffectEvent(follow);
  useEffect(() => {
    const canceller = new AbortController();
    const { signal } = canceller;
    setFollowed({});
    followNow({ signal, onUpdate: (value) => signal.aborted || setFollowed({ value }) }).catch(
      (error) => signal.aborted || setFollowed({ problem: problemOf(error) }),
    );
    return () => canceller.abort();
  }, [subject, attempt]);
  return { ...followed, retry: () => setAttempt(attempt + 1) };
}
