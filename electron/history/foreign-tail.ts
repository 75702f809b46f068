import { appendFileSync, statSync } from 'node:fs';
import { isEntry, leafAt, readLines, toLines } from './entries.ts';

/** Little enough to read in the main process. */
const TAIL_BYTES = 256 * 1024;

/** pi takes any JSON on the last line for the entry to resume at, and would then send the model no history. */
export function passForeignTail(path: string): void {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (!size) return;
  const lines = [...readLines(path, Math.max(size - TAIL_BYTES, 0))];
  const leaf = lines.findLast(isEntry);
  if (leaf && leaf !== lines.at(-1)) appendFileSync(path, toLines([leafAt(leaf.id)]));
}
