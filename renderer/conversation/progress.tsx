import { Ellipsis, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { headline } from '../../shared/text.ts';
import type { Transcript } from '../../shared/transcript.ts';
import { Remark } from '../ui/remark.tsx';
import { Countdown } from './countdown.tsx';
import { Spending } from './spending.tsx';

/** What a running turn is doing, where its last item does not show it. */
export function Progress({ transcript }: { transcript: Transcript }): ReactNode {
  const { running, items, retry, approvals, questions, isCompacting, tally } = transcript;
  if (retry) {
    return (
      <Remark icon={<RotateCw />}>
        Retrying <Countdown until={retry.at} /> ({retry.attempt} of {retry.maxAttempts}): {headline(retry.reason, 160)}
      </Remark>
    );
  }
  if (isCompacting) return <Remark icon={<Ellipsis />}>Summarizing the conversation to make room</Remark>;
  const last = items.at(-1);
  const isUnderWay = last && 'state' in last && ['streaming', 'running'].includes(last.state);
  if (!running || approvals.length + questions.length > 0) return null;
  return (
    <div className="flex items-baseline gap-3 empty:hidden">
      {!isUnderWay && <Remark icon={<Ellipsis />}>Working</Remark>}
      {tally && <Spending tally={tally} />}
    </div>
  );
}
