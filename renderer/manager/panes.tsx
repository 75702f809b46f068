import { ArrowLeft, Plus } from 'lucide-react';
import { createContext, type KeyboardEvent, type ReactNode, use, useLayoutEffect, useRef } from 'react';
import type { Place } from '../../shared/place.ts';
import { capitalized } from '../../shared/text.ts';
import { goTo, NEW, pier, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Loading } from '../ui/loading.tsx';
import { reveal } from '../ui/reveal.ts';

export interface Row {
  id: string;
  title: string;
  detail: string;
  /** At the end of the detail's line, where a long detail cannot push it out. */
  time?: string;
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

const HEADER = 'flex min-h-12 shrink-0 items-center border-b border-line short:min-h-9';

/** The section whose list a detail stands beside, or in a narrow window, stands in for. */
const ListedIn = createContext<Place['section'] | undefined>(undefined);

/** Moves to a row, and shows its detail if that leaves the list in sight. */
export function enterRow(row: HTMLElement): void {
  row.focus();
  if (row.matches('[data-row]') && document.querySelector('[data-detail]')?.checkVisibility()) row.click();
}

function moveWithArrows({ key, currentTarget }: KeyboardEvent<HTMLElement>): void {
  const neighbour = { ArrowDown: currentTarget.nextElementSibling, ArrowUp: currentTarget.previousElementSibling }[key];
  if (neighbour instanceof HTMLElement) enterRow(neighbour);
}

/**
 * A section's entries, beside the one that is selected. With no entries, the detail has the whole width. A narrow
 * window shows one of the two: the detail if the place names an entry, and otherwise the list.
 */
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
  const isInDetail = useTopic('place')?.id !== undefined;
  const panes = useRef<HTMLDivElement>(null);
  // The focus cannot stay in the pane that a narrow window has just hidden.
  useLayoutEffect(() => {
    const isOnePane = [...(panes.current?.children ?? [])].some((pane) => !pane.checkVisibility());
    const focused = document.activeElement;
    if (!isOnePane || (focused !== document.body && focused?.checkVisibility())) return;
    panes.current?.querySelector<HTMLElement>(isInDetail ? '[data-back]' : '[data-row][tabindex="0"]')?.focus();
  }, [isInDetail]);
  if (!rows) return <Loading>Loading {section}…</Loading>;
  const hasList = rows.length > 0 || Boolean(filter);
  // The list is one stop for Tab, and the arrows move within it.
  const tabStop = rows.find(({ id }) => id === selected) ?? rows[0];
  return (
    <div ref={panes} className="flex min-h-0 flex-1">
      {!hasList ? (
        <h1 className="sr-only">{title}</h1>
      ) : (
        <div
          className={`flex w-60 shrink-0 flex-col border-r border-line narrow:w-full narrow:border-0 ${isInDetail ? 'narrow:hidden' : ''}`}
        >
          <header className={`${HEADER} justify-between pr-2 pl-4`}>
            <h1 className="font-semibold">{title}</h1>
            {addLabel && (
              <Button look="quiet" aria-label={addLabel} title={addLabel} onClick={() => goTo({ section, id: NEW })}>
                <Plus />
              </Button>
            )}
          </header>
          {filter}
          <div className="scroll-py-2 space-y-0.5 overflow-y-auto p-2 [search+&]:pt-0">
            {rows.map(({ id, title, detail, time, mark, excerpt }) => (
              <button
                key={id}
                ref={id === selected ? reveal : undefined}
                type="button"
                data-row
                aria-current={id === selected || undefined}
                tabIndex={id === tabStop?.id ? 0 : -1}
                className="block w-full rounded-md px-2 py-1.5 text-left -outline-offset-2 [contain-intrinsic-size:auto_34.5px] [content-visibility:auto] hover:bg-hover aria-[current]:bg-selected"
                onClick={() => goTo({ section, id })}
                onKeyDown={moveWithArrows}
              >
                <span className="flex items-center justify-between gap-2">
                  <span className="truncate font-medium" title={title}>
                    {title}
                  </span>
                  {mark}
                </span>
                {excerpt}
                <span className="flex justify-between gap-2 text-xs text-muted">
                  <span className="truncate">{detail}</span>
                  {time && <span className="shrink-0">{time}</span>}
                </span>
              </button>
            ))}
            {footer}
          </div>
        </div>
      )}
      <div
        data-detail
        className={`flex min-h-0 min-w-0 flex-1 flex-col short:overflow-y-auto ${hasList && !isInDetail ? 'narrow:hidden' : ''}`}
      >
        <ListedIn value={hasList ? section : undefined}>{children}</ListedIn>
      </div>
    </div>
  );
}

export function DetailHeader({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  const section = use(ListedIn);
  return (
    <header
      className={`${HEADER} gap-x-2 pr-3 pl-6 narrow:flex-wrap narrow:justify-end narrow:gap-0.5 narrow:px-2 narrow:py-0.75`}
    >
      {section && (
        <Button
          data-back
          look="quiet"
          className="-outline-offset-2 not-narrow:hidden"
          aria-label={`Back to ${section}`}
          title={`Back to ${section}`}
          onClick={() => goTo({ section })}
        >
          <ArrowLeft />
        </Button>
      )}
      <h2 className="min-w-16 flex-1 truncate font-semibold narrow:first:pl-2" title={title}>
        {title}
      </h2>
      {children}
    </header>
  );
}

/** For a section that has no list. */
export function PageHeader({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <header className={`${HEADER} gap-0.5 pr-3 pl-6 narrow:pr-1 narrow:pl-4`}>
      <h1 className="mr-auto font-semibold">{title}</h1>
      {children}
    </header>
  );
}

export function DetailBody({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="overflow-y-auto p-6 narrow:px-4 short:pt-3">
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
