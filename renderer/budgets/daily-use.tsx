import type { ReactNode } from 'react';
import { describeAmount, hasReached, NEAR, type Spending } from '../../shared/budget.ts';

interface Props {
  measure: keyof Spending;
  used: number;
  limit: number;
}

/** The day's use against one limit. */
export function DailyUse({ measure, used, limit }: Props): ReactNode {
  const isReached = hasReached(used, limit);
  const tone = isReached ? 'bg-bad' : hasReached(used, NEAR * limit) ? 'bg-warn' : 'bg-accent';
  const amount = measure === 'tokens' ? used.toLocaleString('en') : describeAmount(measure, used);
  return (
    <div className="space-y-1 in-[td]:pt-1.5">
      <div className="h-1.5 overflow-hidden rounded-full bg-selected">
        <div className={`h-full rounded-full ${tone}`} style={{ width: `${Math.min(used / limit, 1) * 100}%` }} />
      </div>
      <p className="text-xs text-muted tabular-nums">
        {amount} of {describeAmount(measure, limit)} today{isReached && ', so it has stopped'}
      </p>
    </div>
  );
}
