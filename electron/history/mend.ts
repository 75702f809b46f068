import { appendFile } from 'node:fs/promises';
import type { SessionEntry } from '@earendil-works/pi-coding-agent';
import { linesBackward } from '../platform/backward-lines.ts';
import { parseJsonLine } from '../platform/lines.ts';
import { type Entry, leafAt, MAX_LINE_BYTES, toLines } from './entries.ts';
import { branchBackward } from './session-file.ts';

interface Tail {
  /** An old pi would append to a torn last line, and so lose its own first entry. */
  isTorn: boolean;
  /** pi resumes at the last line of JSON, whatever it holds. */
  lastId?: unknown;
}

async function readTail(path: string): Promise<Tail> {
  let isTorn: boolean | undefined;
  for await (const { line } of linesBackward(path, MAX_LINE_BYTES)) {
    isTorn ??= line !== '';
    const value = parseJsonLine(line);
    if (value) return { isTorn, lastId: 'id' in value && value.id };
  }
  return { isTorn: Boolean(isTorn) };
}

/** pi would send the model nothing from before a lost line, so an empty entry takes that line's id. */
async function findGaps(path: string): Promise<{ leaf?: string; standIns: Entry[] }> {
  const standIns: Entry[] = [];
  const mended = new Set<unknown>();
  let leaf: string | undefined;
  let child: SessionEntry | undefined;
  for await (const { entry } of branchBackward(path)) {
    const lost = child?.parentId;
    if (lost && lost !== entry.id && !mended.has(lost)) standIns.push({ ...leafAt(entry.id), id: lost });
    if ('mends' in entry) for (const id of [entry.mends].flat()) mended.add(id);
    leaf ??= entry.id;
    child = entry;
  }
  return { leaf, standIns };
}

/** Before pi opens a file: appends what it takes for a torn or foreign line to cost only itself. */
export async function mendSession(path: string): Promise<void> {
  const [{ isTorn, lastId }, { leaf, standIns }] = await Promise.all([readTail(path), findGaps(path)]);
  const needsLeaf = leaf && (standIns.length > 0 || lastId !== leaf);
  const added = needsLeaf ? toLines([...standIns, { ...leafAt(leaf), mends: standIns.map(({ id }) => id) }]) : '';
  if (isTorn || added) await appendFile(path, (isTorn ? '\n' : '') + added);
}
