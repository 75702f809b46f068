import type { ReactNode } from 'react';
import { describeProgress, type InstallJob } from '../../shared/install.ts';
import { DetailBody, DetailHeader } from '../manager/panes.tsx';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { Changelog } from './changelog.tsx';

function percentOf({ progress: { step, done = 0, total = 1 } }: InstallJob): number {
  return Math.round({ resolving: 4, downloading: 10 + (80 * done) / total, verifying: 95 }[step]);
}

function Progress({ job }: { job: InstallJob }): ReactNode {
  const text = describeProgress(job.progress);
  return (
    <div className="space-y-2">
      <div
        role="progressbar"
        aria-label={`Installing pi ${job.version}`}
        aria-valuenow={percentOf(job)}
        aria-valuetext={text}
        className="h-1 overflow-hidden rounded-full bg-selected"
      >
        <div className="h-full bg-accent transition-[width]" style={{ width: `${percentOf(job)}%` }} />
      </div>
      <p className="text-muted tabular-nums">{text}. You can leave this page meanwhile.</p>
    </div>
  );
}

interface Props {
  version: string;
  job: InstallJob | undefined;
  /** For a new release: the version of the default install, since which the changes are shown. */
  since: string | undefined;
}

/** A version that is on offer, on its way, or did not arrive. */
export function ReleaseDetail({ version, job, since }: Props): ReactNode {
  const attempt = useAttempt();
  const problem = attempt.problem ?? job?.problem;
  const isRunning = job && !job.problem;
  const call = (method: 'installs.start' | 'installs.cancel'): void =>
    attempt.run(() => pier.call(method, { version }));
  return (
    <>
      <DetailHeader title={`pi ${version}`}>
        {job?.problem && (
          <Button look="quiet" onClick={() => call('installs.cancel')}>
            Dismiss
          </Button>
        )}
        {/* One button in all three states, so that it keeps the focus. */}
        <Button
          look={isRunning ? 'plain' : 'primary'}
          onClick={() => call(isRunning ? 'installs.cancel' : 'installs.start')}
        >
          {isRunning ? 'Cancel' : job ? 'Try again' : 'Install'}
        </Button>
      </DetailHeader>
      <DetailBody>
        {problem && <ProblemCard problem={problem} here />}
        {isRunning && <Progress job={job} />}
        {!job && (
          <p className="text-muted">
            It will go beside the others, and nothing runs on it until you make it the default or pin it.
          </p>
        )}
        {since && (
          <div className="space-y-2">
            <h3 className="font-medium">What changed since {since}</h3>
            <Changelog key={since} version={version} />
          </div>
        )}
      </DetailBody>
    </>
  );
}
