import { useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';

export interface Attempt {
  isBusy: boolean;
  problem: Problem | undefined;
  /** Does nothing while earlier work is under way. */
  run(work: () => Promise<unknown>): void;
  /** For work that must not be lost to earlier work. */
  runAlongside(work: () => Promise<unknown>): void;
  clear(): void;
}

/** The state of something that the user asked for and that may fail. */
export function useAttempt(): Attempt {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem>();
  const settle = (work: Promise<unknown>): Promise<void> =>
    work.then(
      // One that has come up since belongs to other work.
      () => setProblem((now) => (now === problem ? undefined : now)),
      (error) => setProblem(problemOf(error)),
    );
  return {
    isBusy,
    problem,
    clear: () => setProblem(undefined),
    run(work): void {
      if (isBusy) return;
      void settle(work()).finally(() => setBusy(false));
      setBusy(true);
    },
    runAlongside: (work) => void settle(work()),
  };
}
