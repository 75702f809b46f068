import { useEffect, useEffectEvent, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';

interface Answer<T> {
  value?: T;
  problem?: Problem;
}

/**
 * Asks the main process when the component appears and whenever `subject` changes, and withdraws when it goes. `ask`
 * may `show` a part of the answer meanwhile.
 */
export function useAnswer<T>(
  ask: (signal: AbortSignal, show: (value: T) => void) => Promise<T>,
  subject?: unknown,
): Answer<T> & { retry(): void } {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const [attempt, setAttempt] = useState(0);
  const askNow = useEffectEvent(ask);
  useEffect(() => {
    const canceller = new AbortController();
    const accept = (answer: Answer<T>): unknown => canceller.signal.aborted || setAnswer(answer);
    const show = (value: T): unknown => accept({ value });
    askNow(canceller.signal, show).then(show, (error) => accept({ problem: problemOf(error) }));
    return () => canceller.abort();
  }, [subject, attempt]);
  const retry = (): void => {
    setAnswer({});
    setAttempt(attempt + 1);
  };
  return { ...answer, retry };
}
