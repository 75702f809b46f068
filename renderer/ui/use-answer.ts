import { useEffect, useEffectEvent, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';

interface Answer<T> {
  value?: T;
  problem?: Problem;
}

/** Asks the main process when the component appears and whenever `subject` changes, and withdraws when it goes. */
export function useAnswer<T>(
  ask: (signal: AbortSignal) => Promise<T>,
  subject?: unknown,
): Answer<T> & { retry(): void } {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const [attempt, setAttempt] = useState(0);
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    const canceller = new AbortController();
    void askNow(canceller.signal)
      .then(
        (value) => ({ value }),
        (error) => ({ problem: problemOf(error) }),
      )
      .then((answer) => canceller.signal.aborted || setAnswer(answer));
    return () => canceller.abort();
  }, [subject, attempt]);
  const retry = (): void => {
    setAnswer({});
    setAttempt(attempt + 1);
  };
  return { ...answer, retry };
}
