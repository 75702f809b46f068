import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, type Ref, useId, useState } from 'react';
import { OptionList, rowAfter } from './option-list.tsx';

interface Props<Row> {
  /** For the text field. */
  ref?: Ref<HTMLInputElement>;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  rows: Row[];
  /** How many more match than are listed. */
  leftOut: number;
  /** Between the field and the rows. */
  notice?: ReactNode;
  onChoose(row: Row): void;
  children(row: Row): ReactNode;
}

/** A field that narrows the list under it. Enter takes the first match, or with nothing typed, the current row. */
export function SearchList<Row extends { label: string; isCurrent?: boolean }>(props: Props<Row>): ReactNode {
  const { ref, placeholder, query, onQuery, rows, leftOut, notice, onChoose, children } = props;
  const id = useId();
  const [moved, setMoved] = useState<number>();
  const current = query ? 0 : rows.findIndex((row) => row.isCurrent);
  const active = Math.min(moved ?? Math.max(current, 0), rows.length - 1);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    const next = rowAfter(event.key, active, rows.length);
    if (next !== undefined) setMoved(next);
    else if (event.key === 'Enter' && rows[active]) onChoose(rows[active]);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div className="flex h-14 shrink-0 items-center gap-3 border-b border-line px-4 narrow:h-10">
        <span className="grid w-6 shrink-0 place-items-center text-muted">
          <Search />
        </span>
        <input
          ref={ref}
          role="combobox"
          aria-label={placeholder}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={rows[active] && `${id}-${active}`}
          placeholder={placeholder}
          className="min-w-0 flex-1 text-lg text-ellipsis outline-none narrow:text-base"
          value={query}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            onQuery(target.value);
            setMoved(undefined);
          }}
        />
      </div>
      {notice && <div className="px-2 pt-2">{notice}</div>}
      <OptionList {...{ id, rows, active, onChoose }} label="Matches" className="max-h-80 scroll-py-2 p-2">
        {children}
      </OptionList>
      {leftOut > 0 && (
        <p className="shrink-0 border-t border-line px-4 py-1.5 text-xs text-muted short:py-0.5">
          {leftOut.toLocaleString('en')} more. Type to narrow the list.
        </p>
      )}
      {rows.length === 0 && <p className="p-6 text-center text-muted">Nothing matches.</p>}
    </>
  );
}
