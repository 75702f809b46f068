import { useState } from 'react';
import { type Conformance, describeVerification } from '../../shared/conformance.ts';
import type { Problem } from '../../shared/problem.ts';
import { pier, useTopic } from '../pier.ts';
import { shortMoment } from '../ui/short-moment.ts';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { useJob } from '../ui/use-job.ts';
import { useWindowVisits } from './use-window-visits.ts';

interface Verifier {
  rows: Conformance[] | undefined;
  problem: Problem | undefined;
  /** The profile that is being verified. */
  current: string | undefined;
  verify(names: string[]): void;
  cancel(): void;
}

/** What Verify last saw of each profile, and the way to run it again. */
export function useConformance(): Verifier {
  const [runs, setRuns] = useState(0);
  const job = useJob<string>();
  const attempt = useAttempt();
  const version = JSON.stringify([
    runs,
    useWindowVisits(),
    useTopic('profiles'),
    useTopic('installs'),
    useTopic('trusted'),
  ]);
  const answer = useAnswer(() => pier.call('guards.conformance', {}), version);
  const verify = (names: string[]): Promise<unknown> =>
    job.run(async ({ signal, onUpdate }) => {
      for (const name of names) {
        onUpdate(name);
        await pier.call('guards.verify', { name }, { signal });
        setRuns((count) => count + 1);
      }
    });
  return {
    rows: answer.value,
    problem: attempt.problem ?? answer.problem,
    current: job.isRunning ? job.updates.at(-1) : undefined,
    verify: (names) => attempt.run(() => verify(names)),
    cancel: job.cancel,
  };
}

export function describeConformance({ verification, isStale }: Conformance): string {
  if (!verification) return 'Not verified yet';
  const { pi, at } = verification;
  return [isStale ? 'Stale' : describeVerification(verification), pi && `pi ${pi}`, shortMoment(at)]
    .filter(Boolean)
    .join(' · ');
}
