// biome-ignore-all lint/a11y/useSemanticElements: a table's own rows cannot be virtualised with fixed columns
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid has the focus, and names its active row
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys
import { useVirtualizer } from '@tanstack/react-virtual';
import { Brain, Image } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react';
import type { ModelRow } from '../../../shared/gateway.ts';

const ROW_HEIGHT = 32;
/** In a narrow table the prices give way to the ids. */
const COLUMNS =
  'grid grid-cols-[minmax(0,1fr)_2.5rem_3.5rem] items-center gap-x-2 px-6 narrow:px-4 @max-xl:*:nth-[n+4]:hidden @xl:grid-cols-[minmax(0,1fr)_3rem_3.5rem_4rem_4rem]';
const NUMBER = 'text-right text-muted tabular-nums';

const tokens = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumFractionDigits: 3 });
const shown = (format: Intl.NumberFormat, value: number | undefined): string =>
  value === undefined ? '–' : format.format(value);

function Cells({ model: { id, name, thinking, seesImages, contextWindow, price } }: { model: ModelRow }): ReactNode {
  return (
    <>
      <div role="gridcell" className="truncate text-muted" title={id}>
        <span className="mr-2 text-ink">{id}</span> <span className="text-xs">{name !== id && name}</span>
      </div>
      <div role="gridcell" className="grid grid-cols-2 text-muted">
        <span title="Thinks">
          {thinking.some((level) => level !== 'off') && <Brain role="img" aria-label="Thinks" />}
        </span>
        <span title="Sees images">{seesImages && <Image role="img" aria-label="Sees images" />}</span>
      </div>
      {[shown(tokens, contextWindow), shown(dollars, price?.[0]), shown(dollars, price?.[1])].map((text, column) => (
        <div key={column} role="gridcell" className={NUMBER}>
          {text}
        </div>
      ))}
    </>
  );
}

interface Props {
  models: ModelRow[];
  active: number;
  onKeyDown(event: KeyboardEvent): void;
  onPress(index: number): void;
}

/** Draws only the rows in view. */
export function ModelsTable({ models, active, onKeyDown, onPress }: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: models.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
  });
  // A search may keep the index and still show other rows.
  useEffect(() => virtualizer.scrollToIndex(active), [virtualizer, active, models.length]);
  const rows = virtualizer.getVirtualItems();

  return (
    <div
      ref={scroller}
      role="grid"
      aria-label="Models"
      aria-rowcount={models.length + 1}
      aria-activedescendant={rows.some(({ index }) => index === active) ? `${id}-${active}` : undefined}
      tabIndex={0}
      className="@container min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" className="relative" style={{ height: virtualizer.getTotalSize() }}>
        <div
          role="row"
          aria-rowindex={1}
          className={`${COLUMNS} sticky top-0 z-1 h-8 border-b border-line bg-page text-xs text-muted`}
        >
          <div role="columnheader">Model</div>
          <div role="columnheader">
            <span className="sr-only">Abilities</span>
          </div>
          <div role="columnheader" className="text-right">
            Context
          </div>
          {['In', 'Out'].map((side) => (
            <div key={side} role="columnheader" className="text-right" title="US dollars for a million tokens">
              {side} / 1M
            </div>
          ))}
        </div>
        {rows.map(({ index, start }) => (
          <div
            key={index}
            id={`${id}-${index}`}
            role="row"
            aria-rowindex={index + 2}
            aria-selected={index === active}
            className={`${COLUMNS} absolute inset-x-0 h-8 hover:bg-hover group-focus-within:aria-selected:bg-selected`}
            style={{ top: start }}
            onClick={() => onPress(index)}
          >
            <Cells model={models[index] as ModelRow} />
          </div>
        ))}
      </div>
    </div>
  );
}
