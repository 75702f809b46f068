import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { FailureCard } from './failure-card.tsx';

interface Props {
  icon: ReactNode;
  title: string;
  text: string;
  action: ReactNode;
  problem?: Problem;
  children?: ReactNode;
}

export const OFFER_ROW = 'flex min-h-9 items-center gap-2.5 border-t border-line px-3.5 py-1';

export function OfferCard({ icon, title, text, action, problem, children }: Props): ReactNode {
  return (
    <section aria-label={title} className="rounded-lg border border-line bg-raised text-left">
      <div className="flex flex-wrap items-center justify-end gap-x-2.5 gap-y-2 px-3.5 py-2.5">
        <span className="self-start pt-0.5 text-muted">{icon}</span>
        <div className="min-w-44 flex-1">
          <h3 className="font-medium">{title}</h3>
          <p className="text-xs text-muted">{text}</p>
        </div>
        {action}
      </div>
      {children}
      {problem && (
        <div className="border-t border-line p-2">
          <FailureCard problem={problem} />
        </div>
      )}
    </section>
  );
}
