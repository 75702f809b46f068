import { GitBranch, SquareArrowOutUpRight, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { WorktreeView } from '../../shared/changes.ts';
import { counted } from '../../shared/text.ts';
import { useAction } from '../palette/actions.ts';
import { pier } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions, DialogBody } from '../ui/dialog.tsx';
import { folderName } from '../ui/format.ts';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { FileRows, LineCounts } from './file-list.tsx';
import { RemoveWorktreeDialog } from './remove-worktree-dialog.tsx';

function WholeDiff({ worktree, isRunning }: { worktree: WorktreeView; isRunning: boolean }): ReactNode {
  const { path: cwd, origin } = worktree;
  const { value: list, problem } = useAnswer(() => pier.call('worktrees.changes', { cwd }), isRunning);
  if (problem) return <ProblemCard problem={problem} />;
  if (!list) return <Busy>Comparing…</Busy>;
  const since = (
    <span className="truncate text-muted" title={origin}>
      since it was made from the folder “{folderName(origin)}”
    </span>
  );
  if (list.total.files === 0) return <p>Nothing has changed {since}.</p>;
  return (
    <>
      <p className="flex items-center gap-1 *:last:ml-auto">
        <span className="shrink-0 font-medium">{counted(list.total.files, 'file')} changed</span> {since}
        <LineCounts {...list.total} />
      </p>
      <ul className="overflow-hidden rounded-lg border border-line">
        <FileRows source={{ cwd }} list={list} first={100} unfolded={3} />
      </ul>
    </>
  );
}

export function WorktreeBar({ cwd, isRunning }: { cwd: string; isRunning: boolean }): ReactNode {
  const [shown, setShown] = useState<'diff' | 'removal'>();
  // A turn may switch its branch, and a dialog may remove it.
  const { value: worktree } = useAnswer(() => pier.call('worktrees.find', { cwd }), `${cwd} ${isRunning} ${shown}`);
  const { problem, run, clear } = useAttempt();
  const isThere = worktree && !worktree.isRemoved;
  const close = (): void => {
    clear();
    setShown(undefined);
  };
  const openInEditor = (): void =>
    run(() => pier.call('changes.openInEditor', { cwd: worktree?.path ?? cwd, path: '.' }));
  useAction('Show the worktree’s diff', isThere ? () => setShown('diff') : undefined);
  useAction('Open the worktree in the editor', isThere ? openInEditor : undefined);
  useAction('Remove the worktree…', isThere && !isRunning ? () => setShown('removal') : undefined);
  if (!worktree) return null;
  if (!isThere) {
    return (
      <span className="flex shrink-0 items-center gap-1.5 px-2 text-xs text-muted" title={worktree.branch}>
        <GitBranch /> Worktree removed
      </span>
    );
  }

  return (
    <>
      <Button
        className="max-w-56 shrink-0 px-2! text-xs max-lg:max-w-36"
        title="Show all that this worktree has changed"
        onClick={() => setShown('diff')}
      >
        <GitBranch className="text-muted" /> <span className="sr-only">Worktree</span>{' '}
        <span className="truncate narrow:sr-only">{worktree.branch}</span>
      </Button>
      {(shown === 'diff' || problem) && (
        <Dialog isWide title={`Worktree ${worktree.branch}`} onClose={close}>
          <DialogBody>
            {problem && <ProblemCard problem={problem} />}
            <WholeDiff worktree={worktree} isRunning={isRunning} />
          </DialogBody>
          <DialogActions>
            <Button
              look="quiet"
              className="mr-auto -ml-2"
              disabled={isRunning}
              title={isRunning ? 'A turn is running in it' : undefined}
              onClick={() => setShown('removal')}
            >
              <Trash2 /> Remove…
            </Button>
            <Button onClick={() => void pier.call('desktop.copy', { text: worktree.path })}>Copy path</Button>
            <Button look="primary" onClick={openInEditor}>
              <SquareArrowOutUpRight /> Open in editor
            </Button>
          </DialogActions>
        </Dialog>
      )}
      {shown === 'removal' && <RemoveWorktreeDialog worktree={worktree} onClose={close} />}
    </>
  );
}
