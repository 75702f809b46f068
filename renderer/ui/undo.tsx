import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Place } from '../../shared/place.ts';
import { goTo, pier } from '../pier.ts';
import { Button } from './button.tsx';
import { takeFocus } from './take-focus.ts';
import { useAttempt } from './use-attempt.ts';

interface Deleted {
  /** Such as “Deleted the gateway “work”.” */
  text: string;
  token: string;
  /** Where it will be once it is back. */
  place: Place;
}

const useDeleted = create<{ deleted: Deleted[] }>(() => ({ deleted: [] }));

/** The offer has no time limit, since nobody should have to hurry to keep their data. */
export function offerUndo(deleted: Deleted): void {
  useDeleted.setState((state) => ({ deleted: [...state.deleted, deleted] }));
}

function UndoOffer({ deleted: { text, token, place } }: { deleted: Deleted }): ReactNode {
  const { problem, run } = useAttempt();
  const dismiss = (): void =>
    useDeleted.setState(({ deleted }) => ({ deleted: deleted.filter((other) => other.token !== token) }));
  const undo = async (): Promise<void> => {
    await pier.call('trash.restore', { token });
    dismiss();
    goTo(place);
  };
  return (
    <div className="flex items-center gap-1 border-t border-line bg-panel py-1.5 pr-2 pl-4 short:py-0.5 short:not-last:hidden">
      <p role="alert" className="mr-2 min-w-0 flex-1 wrap-anywhere">
        {problem ? `${problem.message} ${problem.hint}` : text}
      </p>
      {/* The button that had the focus has gone with what it deleted. */}
      <Button ref={takeFocus} onClick={() => run(undo)}>
        Undo
      </Button>
      <Button look="quiet" aria-label="Dismiss" title="Dismiss" onClick={dismiss}>
        <X />
      </Button>
    </div>
  );
}

/** Below the page and not over it, since an offer stays until it is dismissed. */
export function UndoOffers(): ReactNode {
  const { deleted } = useDeleted();
  return (
    <div className="mt-auto shrink-0">
      {deleted.slice(-3).map((entry) => (
        <UndoOffer key={entry.token} deleted={entry} />
      ))}
    </div>
  );
}
