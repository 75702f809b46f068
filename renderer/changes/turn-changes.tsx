import { FileDiff, Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TurnChangeList } from '../../shared/changes.ts';
import { counted } from '../../shared/text.ts';
import { useAction } from '../palette/actions.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { FileRow, FileRows, LineCounts } from './file-list.tsx';
import { useTurnChanges } from './use-turn-changes.ts';

const FIRST_FILES = 8;

interface Props {
  conversation: string;
  cwd: string;
  /** The time of the turn's first prompt, which is its key. */
  turn: number;
  /** The paths that its `edit` and `write` calls changed, as the model wrote them. */
  edited: string[];
}

/** Spells alike the ways in which a model names one file. */
function absolute(cwd: string, path: string): string {
  const whole = /^([\\/~]|\w:)/.test(path) ? path : `${cwd}/${path}`;
  const parts: string[] = [];
  for (const part of whole.split(/[\\/]+/)) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** The edited files that no snapshot covers: ignored ones, and those outside the repository or outside git. */
function withoutDiff(cwd: string, edited: string[], list: TurnChangeList | undefined): string[] {
  if (edited.length === 0 || (list && list.files.length < list.total.files)) return [];
  const covered = list?.files.map(({ path }) => absolute(list.root, `./${path}`)) ?? [];
  const isCovered = (path: string): boolean =>
    covered.some((other) => other === path || (path.startsWith('~/') && other.endsWith(path.slice(1))));
  const written = edited.map((path) => path.replace(/^@/, '')); // As pi reads it.
  const byPlace = new Map(written.map((path) => [absolute(cwd, path), path]));
  return [...byPlace].flatMap(([place, path]) => (isCovered(place) ? [] : [path]));
}

export function TurnChanges({ conversation, cwd, turn, edited }: Props): ReactNode {
  const { isLoaded, list, isLatest } = useTurnChanges(conversation, turn);
  const { isBusy, problem, run } = useAttempt();
  const isReverted = list?.isReverted ?? false;
  const canRevert = list !== undefined && list.total.files > list.total.unkept;
  const toggle = (): void =>
    run(() => pier.call('changes.setReverted', { conversation, turn, isReverted: !isReverted }));
  const action = isReverted ? 'Undo the revert of the latest changes' : 'Revert the latest turn’s changes';
  useAction(action, canRevert && isLatest ? toggle : undefined);

  const others = withoutDiff(cwd, edited, list);
  if (!isLoaded || (!list && others.length === 0)) return null;
  const count = (list?.total.files ?? 0) + others.length;
  const leftAlone = (list?.total.unkept ?? 0) + others.length;
  const notes = [
    list?.wasShared && 'Another turn worked in this folder meanwhile, so some of this may be its work.',
    canRevert && leftAlone > 0 && 'A revert leaves alone what is marked “No diff”.',
  ].filter(Boolean);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form's controls
    <div role="group" aria-label="Changed files" className="shrink-0 overflow-hidden rounded-lg border border-line">
      <div className="flex h-9 items-center gap-2 border-b border-line bg-panel pr-1 pl-2.5">
        <FileDiff className="text-muted" />
        <span className="truncate font-medium">
          {isReverted ? `Reverted ${counted(count - leftAlone, 'file')}` : `Changed ${counted(count, 'file')}`}
        </span>
        {list && !isReverted && <LineCounts {...list.total} />}
        {canRevert && (
          <Button look="quiet" className="ml-auto text-xs" aria-busy={isBusy} onClick={toggle}>
            {isReverted ? <Redo2 /> : <Undo2 />} {isReverted ? 'Undo revert' : 'Revert this turn'}
          </Button>
        )}
      </div>
      {problem && (
        <div className="p-2">
          <ProblemCard problem={problem} />
        </div>
      )}
      <ul>
        {list && <FileRows source={{ conversation }} list={list} first={FIRST_FILES} />}
        {others.map((path) => (
          <FileRow
            key={path}
            cwd={cwd}
            path={path}
            marks={list && <span className="text-xs text-muted">No diff</span>}
          />
        ))}
      </ul>
      {notes.length > 0 && <p className="border-t border-line px-2.5 py-1.5 text-xs text-muted">{notes.join(' ')}</p>}
    </div>
  );
}
