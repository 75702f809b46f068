import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { goTo } from '../pier.ts';
import { Button } from './button.tsx';
import { placeToMend } from './place-tab.ts';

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

export function OpenPlaceButton({ problem, onOpen }: { problem: Problem; onOpen?(): void }): ReactNode {
  const place = placeToMend(problem);
  const open = (): void => {
    onOpen?.();
    goTo(place);
  };
  return place && <Button onClick={open}>Open {place.id ? place.section.replace(/s$/, '') : place.section}</Button>;
}

interface CardProps {
  problem: Problem;
  /** Leaves out the button, on the page to which it would lead. */
  here?: boolean;
  /** A next step that the page itself offers. */
  action?: ReactNode;
}

export function ProblemCard({ problem, here, action }: CardProps): ReactNode {
  const { message, hint, details } = problem;
  return (
    <div role="alert" className="flex items-start gap-2.5 rounded-lg border border-bad/25 bg-bad/5 px-3 py-2.5">
      <TriangleAlert className="mt-0.5 text-bad" />
      <div className="flex min-w-0 flex-1 flex-wrap items-start gap-2">
        <div className="min-w-0 flex-1 basis-56 space-y-0.5 wrap-anywhere select-text">
          <p className="font-medium">{message}</p>
          <p className="text-muted">
            <Sentence text={hint} />
          </p>
          {details && <pre className="pt-1 text-xs whitespace-pre-wrap text-muted">{details}</pre>}
        </div>
        {!here && <OpenPlaceButton problem={problem} />}
        {action}
      </div>
    </div>
  );
}
