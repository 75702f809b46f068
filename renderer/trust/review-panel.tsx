import { Check, ShieldQuestion } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import {
  REVIEW_WARNING,
  type Review,
  reviewQuestion,
  type TrustDecision,
  type TrustScope,
  unseenParts,
} from '../../shared/trust.ts';
import { pier, useTopic } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { reveal } from '../ui/reveal.ts';
import { useAnswer } from '../ui/use-answer.ts';
import { useArmed } from '../ui/use-armed.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { ReviewedFiles } from './reviewed-files.tsx';

function ReviewCard({ review, decide }: { review: Review; decide(decision: TrustDecision): void }): ReactNode {
  const { kind, title, files, digest } = review;
  const unseen = unseenParts(review);
  const isArmed = useArmed();
  return (
    <section
      ref={reveal}
      aria-label="Review"
      className="flex max-h-96 min-h-0 flex-col overflow-hidden rounded-lg border border-warn/40"
    >
      <header className="flex shrink-0 gap-2 bg-warn/5 px-3 py-2">
        <ShieldQuestion className="mt-0.5 text-warn" />
        <div className="min-w-0">
          <h2 role="alert" className="font-medium">
            {reviewQuestion(review)}
          </h2>
          {kind !== 'command' && <p className="text-xs wrap-anywhere text-muted">{revealHidden(title)}</p>}
          {unseen.length > 0 && (
            <p className="mt-1 max-h-16 overflow-y-auto text-xs wrap-anywhere">{revealHidden(unseen.join(' '))}</p>
          )}
        </div>
      </header>
      <div className="min-h-0 divide-y divide-line overflow-y-auto border-y border-warn/25">
        <ReviewedFiles files={files} />
      </div>
      <footer className="flex shrink-0 flex-wrap items-center justify-end gap-2 bg-warn/5 py-2 pr-2 pl-3">
        <p className="mr-auto min-w-40 flex-1 text-xs text-muted">{REVIEW_WARNING}</p>
        {kind !== 'command' && (
          <Button
            look="quiet"
            title="Trust it, and never ask about changes"
            disabled={!isArmed}
            onClick={() => decide('own')}
          >
            It’s my own
          </Button>
        )}
        {kind === 'project' && (
          <Button disabled={!isArmed} onClick={() => decide('declined')}>
            Leave it out
          </Button>
        )}
        <Button look="primary" disabled={!isArmed || !digest} onClick={() => decide('trusted')}>
          {kind === 'command' ? 'Allow' : 'Trust'}
        </Button>
      </footer>
    </section>
  );
}

interface PanelProps {
  scope: TrustScope;
  /** Changes when there may be something new to review. */
  version?: string;
  /** After the last decision. */
  onDecided?(): void;
  /** Shown when nothing waits. */
  children?: ReactNode;
}

/** What waits for a decision in a profile and a folder, one after another. */
export function ReviewPanel({ scope, version, onDecided, children }: PanelProps): ReactNode {
  const [round, setRound] = useState(0);
  const subject = JSON.stringify([scope, version, round, useTopic('trusted')]);
  const { value: reviews, problem } = useAnswer(() => pier.call('trust.pending', scope), subject);
  const attempt = useAttempt();
  if (problem) return <ProblemCard problem={problem} />;
  if (!reviews) return children && <Busy>Reading the code…</Busy>;
  const [review] = reviews;
  if (!review) return children;

  const decide = async (decision: TrustDecision): Promise<void> => {
    const { id, digest } = review;
    await pier.call('trust.decide', { ...scope, id, digest, decision }).finally(() => setRound(round + 1));
    if (reviews.length === 1) onDecided?.();
  };
  return (
    <div className="flex min-h-0 flex-col gap-2">
      {attempt.problem && <ProblemCard problem={attempt.problem} />}
      <ReviewCard
        key={review.id + review.digest}
        review={review}
        decide={(decision) => attempt.run(() => decide(decision))}
      />
    </div>
  );
}

/** A prompt that was held back for a review gets that review in place of an error. */
export function ProblemOrReview({ problem, onDecided }: { problem: Problem; onDecided?(): void }): ReactNode {
  if (!problem.review) return <ProblemCard problem={problem} />;
  return (
    <ReviewPanel scope={problem.review} onDecided={onDecided}>
      <p className="flex items-center gap-2 text-muted">
        <Check /> Decided. {!onDecided && 'Send the prompt again.'}
      </p>
    </ReviewPanel>
  );
}
