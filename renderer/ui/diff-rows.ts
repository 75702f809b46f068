export interface DiffRow {
  kind: 'added' | 'removed' | 'same' | 'hunk' | 'note';
  text: string;
  before?: number;
  after?: number;
  /** A further piece of the line above. */
  continues?: boolean;
}

/** Layout takes time by the character, so a longer line becomes several rows, which can be drawn a page at a time. */
const PIECE = /.{1,2000}/gsu;
const PAGE_ROWS = 300;
const PAGE_CHARACTERS = 24_000;

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const HEADER = /^(diff |index |Index: |={3}|--- |\+\+\+ |(new|deleted) file mode )/;

function* linesOf(patch: string): Generator<DiffRow> {
  // A carriage return is worth showing only where it tells one line from another.
  const isAllCrlf = !/(^|\n)(?!--- |\+\+\+ )[-+ ][^\n]*(?<!\r)\n(?!\\)/.test(patch);
  let next: { before: number; after: number } | undefined;
  for (const [whole] of patch.matchAll(/[^\n]+|(?<=\n)\n/g)) {
    const line = whole === '\n' ? ' ' : isAllCrlf ? whole.replace(/\r$/, '') : whole;
    const hunk = HUNK.exec(line);
    const text = line.slice(1);
    if (hunk) {
      const isAtTop = !next && Number(hunk[1]) <= 1;
      next = { before: Number(hunk[1]), after: Number(hunk[2]) };
      if (!isAtTop) yield { kind: 'hunk', text: line };
    } else if (!next) {
      if (line.trim() && !HEADER.test(line)) yield { kind: 'note', text: line };
    } else if (line[0] === '+') yield { kind: 'added', text, after: next.after++ };
    else if (line[0] === '-') yield { kind: 'removed', text, before: next.before++ };
    else if (line[0] === ' ') yield { kind: 'same', text, before: next.before++, after: next.after++ };
    else yield { kind: 'note', text: line.replace(/^\\ /, '') };
  }
}

/** The first pages of a unified diff. The rest is not parsed. */
export function diffRows(patch: string, pages: number): { rows: DiffRow[]; hasMore: boolean } {
  const rows: DiffRow[] = [];
  let characters = 0;
  for (const line of linesOf(patch)) {
    for (const { 0: text, index } of line.text ? line.text.matchAll(PIECE) : [{ 0: '', index: 0 }]) {
      if (rows.length >= pages * PAGE_ROWS || characters >= pages * PAGE_CHARACTERS) return { rows, hasMore: true };
      rows.push(index === 0 ? { ...line, text } : { kind: line.kind, text, continues: true });
      characters += text.length;
    }
  }
  return { rows, hasMore: false };
}
