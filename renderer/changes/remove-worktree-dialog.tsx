import type { ReactNode } from 'react';
import type { WorktreeView } from '../../shared/changes.ts';
import { counted } from '../../shared/text.ts';
import { pier } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions, DialogBody } from '../ui/dialog.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

interface Props {
  worktree: WorktreeView;
  onClose(): void;
}

export function RemoveWorktreeDialog({ worktree: { path: cwd }, onClose }: Props): ReactNode {
  const attempt = useAttempt();
  // Asked again after a refusal, which may mean that there is more work by now.
  const { value: work, problem: unreadable } = useAnswer(() => pier.call('worktrees.work', { cwd }), attempt.problem);
  const problem = attempt.problem ?? unreadable;
  const remove = (): void =>
    work && attempt.run(() => pier.call('worktrees.remove', { cwd, seen: work }).then(onClose));
  return (
    <Dialog title="Remove this worktree?" onClose={onClose}>
      <DialogBody>
        {!work && !problem && <Busy>Looking for work that is not merged…</Busy>}
        {work && (
          <div className="space-y-2">
            {work.uncommittedFiles > 0 && (
              <p className="font-medium text-bad">
                Uncommitted changes to {counted(work.uncommittedFiles, 'file')} will be lost.
              </p>
            )}
            <p>
              {work.commits > 0
                ? `Its branch stays, with ${counted(work.commits, 'commit')} that no other branch has.`
                : 'Its branch goes too, since it has no commit of its own.'}
            </p>
            <p className="text-muted">
              The folder is deleted, with any ignored files in it. The conversation can then be read, but not carried
              on.
            </p>
          </div>
        )}
        {problem && <ProblemCard problem={problem} />}
      </DialogBody>
      <DialogActions>
        <Button data-first onClick={onClose}>
          Keep it
        </Button>
        <Button className="text-bad" disabled={!work} aria-busy={attempt.isBusy} onClick={remove}>
          {work?.uncommittedFiles ? 'Discard changes and remove' : 'Remove'}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
