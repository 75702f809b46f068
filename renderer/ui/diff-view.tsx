import { memo, type ReactNode, useMemo, useState } from 'react';
import { revealHidden } from '../../shared/tool-text.ts';
import { type DiffRow, diffRows } from './diff-rows.ts';

const LOOKS: Record<DiffRow['kind'], { row: string; sign?: ReactNode }> = {
  added: { row: 'bg-good/10', sign: <span className="text-good">+</span> },
  removed: { row: 'bg-bad/10', sign: <span className="text-bad">−</span> },
  same: { row: '' },
  hunk: { row: 'bg-hover text-muted' },
  note: { row: 'text-muted' },
};

/** The numbers and the sign cannot be selected, so what is copied is the code alone. */
const Row = memo(function Row({ kind, text, before, after, continues }: DiffRow): ReactNode {
  const { row, sign } = LOOKS[kind];
  return (
    <div data-line={kind} className={`flex ${row}`}>
      <span className="w-(--gutter) shrink-0 text-right text-muted select-none">{before}</span>
      <span className="w-(--gutter) shrink-0 text-right text-muted select-none">{after}</span>
      <span className="w-6 shrink-0 text-center select-none">{!continues && sign}</span>
      <code className="min-h-5 min-w-0 flex-1 pr-2 wrap-anywhere whitespace-pre-wrap">{revealHidden(text)}</code>
    </div>
  );
});

/** One file's unified diff. It has no frame and no scrolling of its own. */
export function DiffView({ patch }: { patch: string }): ReactNode {
  const [pages, setPages] = useState(1);
  const { rows, hasMore } = useMemo(() => diffRows(patch, pages), [patch, pages]);
  const highest = rows.reduce((most, { before = 0, after = 0 }) => Math.max(most, before, after), 10);
  const style = { '--gutter': `${String(highest).length + 1.5}ch`, tabSize: 4 };
  return (
    <div className="font-mono text-xs leading-5" style={style}>
      {rows.map((row, index) => (
        <Row key={index} {...row} />
      ))}
      {hasMore && (
        <button
          type="button"
          className="h-7 w-full border-t border-line font-sans font-medium text-accent -outline-offset-2 hover:bg-hover"
          onClick={() => setPages(pages + 1)}
        >
          This diff goes on. Show more
        </button>
      )}
    </div>
  );
}
