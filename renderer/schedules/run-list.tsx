import {
  BadgeCheck,
  CircleCheck,
  CircleSlash,
  CircleStop,
  Gauge,
  LoaderCircle,
  MessageSquare,
  TimerOff,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { receiptLine } from '../../shared/receipts.ts';
import { RUN_LABELS, type Run, type RunStatus, type ScheduleView } from '../../shared/schedule-view.ts';
import { counted } from '../../shared/text.ts';
import { useAction } from '../palette/actions.ts';
import { goTo, pier, useTopic } from '../pier.ts';
import { ProposalCard } from '../tools/proposal-card.tsx';
import { Button } from '../ui/button.tsx';
import { LIST } from '../ui/choices.tsx';
import { OpenPlaceButton, ProblemCard, Sentence } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { compact, dollars, duration } from '../usage/figures.ts';
import { moment } from './next-runs.ts';

const AT_FIRST = 20;

const ICONS: Record<RunStatus, ReactNode> = {
  running: <LoaderCircle className="text-accent motion-safe:animate-spin" />,
  completed: <CircleCheck className="text-good" />,
  failed: <TriangleAlert className="text-bad" />,
  timed_out: <TimerOff className="text-bad" />,
  aborted: <CircleStop className="text-muted" />,
  limited: <Gauge className="text-warn" />,
  interrupted: <Unplug className="text-warn" />,
  skipped: <CircleSlash className="text-muted" />,
};

const CAUSES = { timer: '', catch_up: 'catching up', on_demand: 'woken' };

const openConversation = (id: string): void => goTo({ section: 'conversations', id });

function factsOf({ startedAt, endedAt, trigger, tokens, cost }: Run): string {
  const spent =
    tokens > 0 ? [`${compact(tokens)} token${tokens === 1 ? '' : 's'}`, cost > 0 ? dollars(cost) : 'cost unknown'] : [];
  const facts = [moment(startedAt), CAUSES[trigger], endedAt && duration(endedAt - startedAt), ...spent];
  return facts.filter(Boolean).join(' · ');
}

function RunRow({ run, isLatest }: { run: Run; isLatest: boolean }): ReactNode {
  const { status, conversation, text, problem, receipts = [], proposals = [], unanswered } = run;
  const isAsking = useTopic('conversations')?.find(({ id }) => id === conversation)?.state === 'needs-you';
  const needsYou = status === 'running' && isAsking;
  return (
    <li className="flex items-start gap-2.5 py-2 pr-2 pl-3 [&>svg]:mt-0.5">
      {ICONS[status]}
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere select-text">
        <p className="flex flex-wrap items-baseline gap-x-2.5">
          <span className="font-medium">{needsYou ? 'Needs your approval' : RUN_LABELS[status]}</span>{' '}
          <span className="text-xs text-muted">{factsOf(run)}</span>
        </p>
        {receipts.map((receipt, index) => (
          <p key={index} className="flex gap-1.5">
            <BadgeCheck role="img" aria-label="Receipt" className="mt-0.5 text-good" /> {receiptLine(receipt)}
          </p>
        ))}
        {proposals.map((id) => (
          <ProposalCard key={id} id={id} />
        ))}
        {problem ? <p>{problem.message}</p> : text && <p className="line-clamp-2 text-muted">{text}</p>}
        {problem && isLatest && (
          <>
            <p className="text-muted">
              <Sentence text={problem.hint} />
            </p>
            {problem.details && <pre className="text-xs whitespace-pre-wrap text-muted">{problem.details}</pre>}
            <OpenPlaceButton problem={problem} />
          </>
        )}
        {unanswered && <p className="text-warn">Refused {counted(unanswered, 'approval')} that nobody answered.</p>}
      </div>
      {conversation && (
        <Button
          look={needsYou ? 'primary' : 'quiet'}
          className="-my-1"
          title="Open its conversation"
          onClick={() => openConversation(conversation)}
        >
          <MessageSquare /> {needsYou ? 'Answer' : 'Open'}
        </Button>
      )}
    </li>
  );
}

export function RunList({ schedule: { profile, name, lastRun } }: { schedule: ScheduleView }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const { value: runs = [], problem } = useAnswer(
    () => pier.call('schedules.runs', { profile, name }),
    JSON.stringify(lastRun),
  );
  const latest = runs.find(({ conversation }) => conversation)?.conversation;
  useAction('Open the schedule’s conversation', latest ? () => openConversation(latest) : undefined);
  if (problem) return <ProblemCard problem={problem} />;
  if (!lastRun) return <p className="text-muted">It has not run yet.</p>;
  return (
    <>
      <ol aria-label="Runs" className={LIST}>
        {runs.slice(0, isWhole ? undefined : AT_FIRST).map((run, index) => (
          <RunRow key={run.id} run={run} isLatest={index === 0} />
        ))}
      </ol>
      {!isWhole && runs.length > AT_FIRST && <Button onClick={() => setWhole(true)}>Show earlier runs</Button>}
    </>
  );
}
