import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { Sentence } from './problem-card.tsx';

/** For what stays on every page, and so may take only a line until it is opened. */
export function WarningLine({ problem: { message, hint, details } }: { problem: Problem }): ReactNode {
  return (
    <details className="group shrink-0 border-b border-line bg-warn/5 px-4 py-1.5">
      <summary className="flex items-center gap-2 rounded">
        <TriangleAlert className="text-warn" />
        <span role="alert" className="truncate group-open:whitespace-normal">
          {message}
        </span>
        <span className="ml-auto shrink-0 text-muted">What to do</span>
      </summary>
      <p className="pt-1 pl-5.5 wrap-anywhere text-muted select-text">
        <Sentence text={hint} /> {details && `(${details})`}
      </p>
    </details>
  );
}
