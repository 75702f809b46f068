import type { ReactNode } from 'react';
import { reveal } from './reveal.ts';

const PAGE = 8;

/** The row to which a key moves. The arrows wrap around, and the page keys stop at the ends. */
export function rowAfter(key: string, active: number, count: number): number | undefined {
  if (count === 0) return undefined;
  return {
    ArrowDown: (active + 1) % count,
    ArrowUp: (active || count) - 1,
    PageDown: Math.min(active + PAGE, count - 1),
    PageUp: Math.max(active - PAGE, 0),
  }[key];
}

interface ListProps<Row> {
  id: string;
  label: string;
  rows: Row[];
  active: number;
  className: string;
  onChoose(row: Row): void;
  children(row: Row): ReactNode;
}

/** The focus stays in a text field, whose keys move through the list. A row's id is the list's, a dash and its index. */
export function OptionList<Row extends { label: string }>(props: ListProps<Row>): ReactNode {
  const { id, label, rows, active, className, onChoose, children } = props;
  return (
    <div
      id={id}
      role="listbox"
      aria-label={label}
      tabIndex={-1}
      className={`overflow-y-auto empty:hidden ${className}`}
      onMouseDown={(event) => event.preventDefault()} // Not even its scroll bar takes the focus from the field.
    >
      {rows.map((row, index) => (
        <button
          key={`${index} ${row.label}`} // So that a new first match is scrolled to.
          ref={index === active ? reveal : undefined}
          id={`${id}-${index}`}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          className="flex h-8 w-full items-center gap-3 rounded-md px-2 text-left hover:bg-hover aria-selected:bg-selected short:h-7"
          onClick={() => onChoose(row)}
        >
          {children(row)}
        </button>
      ))}
    </div>
  );
}
