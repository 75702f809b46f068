import type { ReactNode } from 'react';
import { Dialog, DialogBody } from './dialog.tsx';
import { ProblemCard } from './problem-card.tsx';
import type { Attempt } from './use-attempt.ts';

/** For a button or a menu, which has no room of its own for a problem. */
export function FailureDialog({ title, attempt }: { title: string; attempt: Attempt }): ReactNode {
  if (!attempt.problem) return null;
  return (
    <Dialog title={title} onClose={attempt.clear}>
      <DialogBody>
        <ProblemCard problem={attempt.problem} />
      </DialogBody>
    </Dialog>
  );
}
