import { type ReactNode, useState } from 'react';
import type { Continuation } from '../../shared/history.ts';
import { pier } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions } from '../ui/dialog.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { carryOn } from './carry-on.ts';
import { TreeList } from './tree-list.tsx';

const EFFECTS = {
  user: 'Goes on from before this prompt, with its text in the box.',
  assistant: 'Goes on from after this reply.',
};

interface Props {
  conversation: string;
  /** Otherwise it only forks. */
  canMove: boolean;
  onClose(): void;
}

export function TreeDialog({ conversation, canMove, onClose }: Props): ReactNode {
  const { value: rows, problem: unreadable } = useAnswer(() => pier.call('history.tree', { conversation }));
  const attempt = useAttempt();
  const [chosen, setChosen] = useState<number>();
  const current = rows?.findLastIndex(({ isActive }) => isActive) ?? -1;
  const selected = chosen ?? Math.max(current, 0);
  const row = rows?.[selected];
  const problem = unreadable ?? attempt.problem;

  const goOn = (ask: (entry: string) => Promise<Continuation>) => (): void => {
    if (row) attempt.run(() => ask(row.entry).then(carryOn).then(onClose));
  };
  const move = goOn((entry) => pier.call('history.move', { conversation, entry }));
  const fork = goOn((entry) => pier.call('history.fork', { conversation, message: { entry } }));
  return (
    <Dialog title={canMove ? 'Branches' : 'Fork from a message'} isWide onClose={onClose}>
      {rows && row ? (
        <TreeList {...{ rows, selected, current }} onSelect={setChosen} onChoose={canMove ? move : fork} />
      ) : (
        !problem && <div className="p-5 text-muted">{rows ? 'Nothing has been said yet.' : <Busy>Reading…</Busy>}</div>
      )}
      {problem && (
        <div className="p-3">
          <ProblemCard problem={problem} />
        </div>
      )}
      <DialogActions>
        <p className="mr-auto text-xs text-muted">
          {row && `${EFFECTS[row.from]} A fork does so in a copy. Nothing is lost.`}
        </p>
        <Button look={canMove ? 'plain' : 'primary'} disabled={!row} onClick={fork}>
          Fork from here
        </Button>
        {canMove && (
          <Button look="primary" disabled={!row} onClick={move}>
            Go here
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}
