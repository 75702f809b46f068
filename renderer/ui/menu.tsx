import { Ellipsis, type LucideIcon } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId } from 'react';
import { useAction } from '../palette/actions.ts';
import { Button } from './button.tsx';

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll('button')];
  const at = items.indexOf(event.target as HTMLButtonElement);
  const next = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (event.key === 'Tab') event.currentTarget.hidePopover();
  if (next === undefined) return;
  event.preventDefault();
  items.at(next)?.focus();
}

/** A popover, so the browser places it, closes it and gives the focus back. */
export function Menu({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <>
      <Button look="quiet" aria-label={label} title={label} aria-haspopup="menu" popoverTarget={id}>
        <Ellipsis />
      </Button>
      <div
        id={id}
        role="menu"
        popover="auto"
        aria-label={label}
        className="inset-auto mt-1 min-w-44 rounded-lg border border-edge bg-raised p-1 text-ink shadow-lg shadow-[#0002] [position-area:bottom_span-left]"
        onToggle={({ newState, currentTarget }) =>
          newState === 'open' && currentTarget.querySelector('button')?.focus()
        }
        onKeyDown={moveFocus}
      >
        {children}
      </div>
    </>
  );
}

interface ItemProps {
  icon: LucideIcon;
  label: string;
  /** Its name in the command palette, where the label alone would not say what it acts on. */
  action: string;
  run(): void;
}

export function MenuItem({ icon: Icon, label, action, run }: ItemProps): ReactNode {
  useAction(action, run);
  return (
    <button
      type="button"
      role="menuitem"
      tabIndex={-1}
      className="flex h-7 w-full items-center gap-2 rounded-md px-2 outline-none hover:bg-hover focus-visible:bg-selected"
      onClick={({ currentTarget }) => {
        currentTarget.parentElement?.hidePopover();
        run();
      }}
    >
      <Icon className="text-muted" /> {label}
    </button>
  );
}
