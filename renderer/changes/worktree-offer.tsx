import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { QuickState } from '../../shared/topics.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';

export function WorktreeOffer({ quick: { worktree } }: { quick: QuickState }): ReactNode {
  const toggle = (): void => void pier.call('quick.chooseWorktree', { isChosen: !worktree?.isChosen });
  useShortcut(SHORTCUTS.worktree, worktree && toggle);
  if (!worktree) return null;

  const { isChosen, isFolderBusy } = worktree;
  const busy = isFolderBusy && 'Another turn is running in this folder. A worktree keeps the two apart.';
  return (
    <div className="-mt-1.5 flex shrink-0 items-center gap-2 pr-4 pb-2 pl-11 text-xs">
      <Button
        look={isFolderBusy && !isChosen ? 'plain' : 'quiet'}
        className="shrink-0 px-2! aria-pressed:bg-accent/10 aria-pressed:font-medium aria-pressed:text-accent!"
        aria-pressed={isChosen}
        chord={SHORTCUTS.worktree}
        onMouseDown={(event) => event.preventDefault()} // The cursor stays in the prompt.
        onClick={toggle}
      >
        <GitBranch /> New worktree
      </Button>
      <span aria-live="polite" className={isChosen ? 'text-muted' : 'text-warn'}>
        {isChosen ? 'Starts from the last commit. Uncommitted and ignored files stay behind.' : busy}
      </span>
    </div>
  );
}
