import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatchHunk, structuredPatch } from 'diff';

const CONTEXT = 3;
/** The search for the shortest diff is synchronous, and its work grows with the square of this. */
const MAX_CHANGED_LINES = 300;

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** A true diff that needs no search: all from the first line that differs to the last goes, and its like comes. */
function oneHunk(before: string, after: string): StructuredPatchHunk {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const shorter = Math.min(old.length, fresh.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [gone = [], come = []] = [old, fresh].map((lines) => lines.slice(head, lines.length - tail));
  const marked = (sign: string, lines: string[]): string[] => [
    ...lines.map((line) => sign + (line.endsWith('\n') ? line.slice(0, -1) : line)),
    ...(lines.at(-1)?.endsWith('\n') === false ? ['\\ No newline at end of file'] : []),
  ];
  return {
    ...{ oldStart: head + 1, oldLines: gone.length, newStart: head + 1, newLines: come.length },
    lines: [...marked('-', gone), ...marked('+', come)],
  };
}

export function hunksBetween(before: string, after: string): StructuredPatchHunk[] {
  const options = { context: CONTEXT, maxEditLength: MAX_CHANGED_LINES };
  return structuredPatch('', '', before, after, undefined, undefined, options)?.hunks ?? [oneHunk(before, after)];
}

export function patchOf(path: string, hunks: StructuredPatchHunk[]): string {
  if (hunks.length === 0) return '';
  const file = { oldFileName: path, newFileName: path, oldHeader: undefined, newHeader: undefined };
  return formatPatch({ ...file, hunks }, FILE_HEADERS_ONLY);
}
