import { Plus } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Place } from '../../shared/problem.ts';
import { goTo, NEW, pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { capitalized } from '../ui/format.ts';

export interface Row {
  id: string;
  title: string;
  detail: string;
  /** At the end of the title's line. */
  mark?: ReactNode;
  /** Between the title and the detail. */
  excerpt?: ReactNode;
}

interface ListDetailProps {
  section: Place['section'];
  /** Nothing while they load. */
  rows: Row[] | undefined;
  selected: string | undefined;
  addLabel?: string;
  /** Above the rows. With it, the list stays even when it has none. */
  filter?: ReactNode;
  /** Below the rows. */
  footer?: ReactNode;
  children: ReactNode;
}

function moveWithArrows({ key, currentTarget }: KeyboardEvent<HTMLElement>): void {
  const neighbour = { ArrowDown: currentTarget.nextElementSibling, ArrowUp: currentTarget.previousElementSibling }[key];
  if (!(neighbour instanceof HTMLElement)) return;
  neighbour.focus();
  if (neighbour.matches('[data-row]')) neighbour.click();
}

/** A section's entries, beside the one that is selected. With no entries, the detail has the whole width. */
export function ListDetail({
  section,
  rows,
  selected,
  addLabel,
  filter,
  footer,
  children,
}: ListDetailProps): ReactNode {
  const title = capitalized(section);
  if (!rows)
    return (
      <p className="m-auto text-muted opacity-100 transition-opacity delay-300 starting:opacity-0">
        Loading {section}…
      </p>
    );
  // The list is one stop for Tab, and the arrows move within it.
  const tabStop = rows.find(({ id }) => id === selected) ?? rows[0];
  return (
    <div className="flex min-h-0 flex-1">
      {rows.length === 0 && !filter ? (
        <h1 className="sr-only">{title}</h1>
      ) : (
        <div className="flex w-60 shrink-0 flex-col border-r border-line">
          <header className="flex h-12 shrink-0 items-center justify-between border-b border-line pr-2 pl-4">
            <h1 className="font-semibold">{title}</h1>
            {addLabel && (
              <Button look="quiet" aria-label={addLabel} title={addLabel} onClick={() => goTo({ section, id: NEW })}>
                <Plus />
              </Button>
            )}
          </header>
          {filter}
          <div className="space-y-0.5 overflow-y-auto p-2">
            {rows.map(({ id, title, detail, mark, excerpt }) => (
              <button
                key={id}
                type="button"
                data-row
                aria-current={id === selected || undefined}
                tabIndex={id === tabStop?.id ? 0 : -1}
                className="block w-full rounded-md px-2 py-1.5 text-left -outline-offset-2 hover:bg-hover aria-[current]:bg-selected"
                onClick={() => goTo({ section, id })}
                onKeyDown={moveWithArrows}
              >
                <span className="flex items-center justify-between gap-2">
                  <span className="truncate font-medium">{title}</span>
                  {mark}
                </span>
                {excerpt}
                <span className="block truncate text-xs text-muted">{detail}</span>
              </button>
            ))}
            {footer}
          </div>
        </div>
      )}
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">{children}</div>
    </div>
  );
}

export function DetailHeader({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b border-line pr-3 pl-6">
      <h2 className="mr-auto min-w-16 truncate font-semibold">{title}</h2>
      {children}
    </header>
  );
}

export function DetailBody({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="overflow-y-auto p-6">
      <div className="max-w-xl space-y-5">{children}</div>
    </div>
  );
}

export function StoredIn({ path }: { path: string }): ReactNode {
  return (
    <div className="flex items-center justify-between gap-3 border-t border-line pt-3">
      <p className="text-xs wrap-anywhere text-muted">
        Stored in <span className="select-text">{path}</span>
      </p>
      <Button onClick={() => void pier.call('desktop.showFile', { path })}>Show file</Button>
    </div>
  );
}
