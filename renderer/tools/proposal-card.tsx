import { Ban, CircleHelp, CircleX, Ellipsis, FilePenLine } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { type ProposalState, type ProposalView, proposalDetails } from '../../shared/receipts.ts';
import { headline } from '../../shared/text.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { Folded } from '../conversation/folded.tsx';
import { LongText } from '../conversation/long-text.tsx';
import { ActionButton } from '../palette/action-button.tsx';
import { pier } from '../pier.ts';
import { Remark } from '../ui/remark.tsx';
import { useArmed } from '../ui/use-armed.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { useFollowed } from '../ui/use-followed.ts';
import { ReceiptCard } from './receipt-card.tsx';

const OPEN = 'border-accent/40 bg-accent/5';

const LOOKS: Record<Exclude<ProposalState, 'applied'>, { title: string; icon: ReactNode; frame: string }> = {
  waiting: { title: 'Proposed, not yet applied', icon: <FilePenLine className="text-accent" />, frame: OPEN },
  applying: { title: 'Applying…', icon: <Ellipsis className="text-accent" />, frame: OPEN },
  rejected: { title: 'Rejected', icon: <Ban className="text-muted" />, frame: 'border-line bg-panel' },
  failed: { title: 'Not applied', icon: <CircleX className="text-bad" />, frame: 'border-bad/25 bg-bad/5' },
  unknown: { title: 'Outcome unknown', icon: <CircleHelp className="text-warn" />, frame: 'border-warn/40 bg-warn/5' },
};

function Details({ proposal }: { proposal: ProposalView }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-3 text-xs leading-5 text-muted">
      {proposalDetails(proposal).map(([label, text]) => (
        <div key={label} className="contents">
          <dt>{label}</dt>
          <dd className="font-mono wrap-anywhere select-text">
            <LongText text={revealHidden(text)} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Fault({ problem: { message, hint, details } }: { problem: Problem }): ReactNode {
  return (
    <p role="alert" className="wrap-anywhere select-text">
      {message} <span className="text-muted">{hint}</span>
      {details && <span className="block font-mono text-xs leading-5 text-muted">{revealHidden(details)}</span>}
    </p>
  );
}

/** No key that was meant for something else applies it: it never takes the focus, and starts unarmed. */
function Undone({ proposal, state }: { proposal: ProposalView; state: keyof typeof LOOKS }): ReactNode {
  const { id, digest, tool, target, summary } = proposal;
  const { title, icon, frame } = LOOKS[state];
  const isArmed = useArmed();
  const { problem = proposal.problem, run } = useAttempt();
  const decide = (apply: boolean, click?: MouseEvent): void => {
    // By the second click of a double one, another proposal may have moved under the pointer.
    if (!click || click.detail < 2) run(() => pier.call('proposals.decide', { id, digest, apply }));
  };
  const name = revealHidden(headline(target, 60));
  return (
    <section aria-label="Proposal" className={`space-y-1 rounded-lg border py-2 pr-2 pl-3 ${frame}`}>
      <header className="flex items-center gap-2">
        {icon}
        <span role="status" className="shrink-0 font-medium">
          {title}
        </span>
        <span className="mr-auto truncate font-mono text-xs text-muted">{tool}</span>
        {state === 'waiting' && (
          <>
            <ActionButton
              action={`Reject the proposal: ${name}`}
              disabled={!isArmed}
              onClick={(click?: MouseEvent) => decide(false, click)}
            >
              Reject
            </ActionButton>
            <ActionButton
              action={`Apply the proposal: ${name}`}
              look="primary"
              disabled={!isArmed}
              onClick={(click?: MouseEvent) => decide(true, click)}
            >
              Apply
            </ActionButton>
          </>
        )}
      </header>
      <div className="space-y-1 pl-5.5 wrap-anywhere whitespace-pre-wrap">
        <p className="text-base font-medium select-text">{revealHidden(target)}</p>
        {summary && (
          <p className="select-text">
            <LongText text={revealHidden(summary)} />
          </p>
        )}
        {state !== 'rejected' && <Details proposal={proposal} />}
        {problem && <Fault problem={problem} />}
      </div>
    </section>
  );
}

/** Drawn from Pier's own record of it, of which a conversation holds only the id. */
export function ProposalCard({ id }: { id: string }): ReactNode {
  const { value: proposal, problem } = useFollowed<ProposalView>(
    (options) => pier.call('proposals.follow', { id }, options),
    id,
  );
  if (problem) return <Remark icon={<Ban />}>{`${problem.message} ${problem.hint}`}</Remark>;
  if (!proposal) return null;
  const { state, receipt, target, digest } = proposal;
  if (state !== 'applied') return <Undone key={digest} proposal={proposal} state={state} />;
  return (
    receipt && (
      <ReceiptCard receipt={receipt}>
        <div className="pl-5">
          <Folded title={`You applied: ${revealHidden(target)}`}>
            <Details proposal={proposal} />
          </Folded>
        </div>
      </ReceiptCard>
    )
  );
}
