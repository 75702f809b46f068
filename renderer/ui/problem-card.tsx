import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { goTo } from '../pier.ts';
import { Button } from './button.tsx';

/** Pier's messages mark commands with backticks, for the terminal's sake. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 ? (
      <code key={index} className="text-xs">
        {part}
      </code>
    ) : (
      part
    ),
  );
}

/** `here` leaves out the button, on the page to which it would lead. */
export function ProblemCard({ problem, here }: { problem: Problem; here?: boolean }): ReactNode {
  const { message, hint, details, place } = problem;
  return (
    <div role="alert" className="flex items-start gap-2.5 rounded-lg border border-bad/25 bg-bad/5 px-3 py-2.5">
      <TriangleAlert className="mt-0.5 text-bad" />
      <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere select-text">
        <p className="font-medium">{message}</p>
        <p className="text-muted">
          <Sentence text={hint} />
        </p>
        {details && <pre className="pt-1 text-xs whitespace-pre-wrap text-muted">{details}</pre>}
      </div>
      {place && !here && (
        <Button onClick={() => goTo(place)}>Open {place.id ? place.section.replace(/s$/, '') : place.section}</Button>
      )}
    </div>
  );
}
