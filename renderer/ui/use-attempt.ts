import { useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';

export interface Attempt {
  isBusy: boolean;
  problem: Problem | undefined;
  /** Does nothing while earlier work is under way. */
  run(work: () => Promise<unknown>): void;
  clear(): void;
}

/** The state of something that the user asked for and that may fail. */
export function useAttempt(): Attempt {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem>();
  return {
    isBusy,
    problem,
    clear: () => setProblem(undefined),
    run(work): void {
      if (isBusy) return;
      work()
        .then(
          () => setProblem(undefined),
          (error) => setProblem(problemOf(error)),
        )
        .finally(() => setBusy(false));
      setBusy(true);
    },
  };
}
