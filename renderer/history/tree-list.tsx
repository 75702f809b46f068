import { useVirtualizer } from '@tanstack/react-virtual';
import { CornerDownRight } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react';
import type { TreeRow } from '../../shared/history.ts';

const ROW_HEIGHT = 28;
const PADDING = 8;
const INDENT = 20;
/** Past it, the text would have no room left. */
const MAX_DEPTH = 12;
const PAGE = 10;

interface Props {
  rows: TreeRow[];
  selected: number;
  /** Where the conversation stands. */
  current: number;
  onSelect(index: number): void;
  onChoose(): void;
}

function RowContent({ row, isCurrent }: { row: TreeRow; isCurrent: boolean }): ReactNode {
  const { from, text, depth, startsBranch, isActive } = row;
  return (
    <>
      {depth > 0 && (
        <span className="flex shrink-0 justify-end" style={{ width: Math.min(depth, MAX_DEPTH) * INDENT - 6 }}>
          {startsBranch && (
            <CornerDownRight role="img" aria-label="Branch" className={isActive ? 'text-accent' : 'text-muted'} />
          )}
        </span>
      )}
      <span className={`w-7 shrink-0 text-xs ${isActive ? 'font-medium text-accent' : 'text-muted'}`}>
        {from === 'user' ? 'You' : 'pi'}
      </span>
      <span className={`truncate ${from === 'user' ? 'font-medium' : ''} ${isActive ? '' : 'text-muted'}`}>{text}</span>
      {isCurrent && <span className="ml-auto shrink-0 text-xs font-medium text-accent">Current</span>}
    </>
  );
}

/** Draws only the rows in view, since a conversation may have thousands. */
export function TreeList({ rows, selected, current, onSelect, onChoose }: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: PAGE,
    paddingStart: PADDING,
    paddingEnd: PADDING,
  });
  useEffect(() => scroller.current?.focus(), []);
  useEffect(() => virtualizer.scrollToIndex(selected), [virtualizer, selected]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { length } = rows;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE, End: length, Home: -length }[event.key];
    if (step) onSelect(Math.min(Math.max(selected + step, 0), length - 1));
    else if (event.key === 'Enter') onChoose();
    else return;
    event.preventDefault();
  };
  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label="Messages"
      aria-activedescendant={`${id}-${selected}`}
      tabIndex={0}
      className="group min-h-0 overflow-y-auto outline-none"
      onKeyDown={onKeyDown}
    >
      <div className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: The list has the focus and the keys.
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === selected}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            className="absolute inset-x-2 flex items-center gap-1.5 rounded-md px-3 -outline-offset-1 outline-accent hover:bg-hover aria-selected:bg-selected group-focus-visible:aria-selected:outline"
            style={{ top: start, height: ROW_HEIGHT }}
            onClick={() => onSelect(index)}
            onDoubleClick={onChoose}
          >
            <RowContent row={rows[index] as TreeRow} isCurrent={index === current} />
          </div>
        ))}
      </div>
    </div>
  );
}
