import { type ReactNode, useEffect, useRef } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { ProblemCard } from './problem-card.tsx';
import { reveal } from './reveal.ts';

interface Props {
  problem: Problem;
  reword?(problem: Problem): Problem;
  action?: ReactNode;
}

/** Why what the user just asked for has failed. It scrolls into view each time, or the press would seem to do nothing. */
export function FailureCard({ problem, reword, action }: Props): ReactNode {
  const card = useRef<HTMLDivElement>(null);
  // Each failure is a new object, even one in the same words.
  useEffect(() => reveal(card.current), [problem]);
  return (
    <div ref={card} className="scroll-mt-3 scroll-mb-14 short:scroll-mb-3">
      <ProblemCard problem={reword?.(problem) ?? problem} here action={action} />
    </div>
  );
}
