import { createReadStream } from 'node:fs';
import type { FileEntry, SessionEntry } from '@earendil-works/pi-coding-agent';
import type { Cursor } from '../../shared/transcript.ts';
import { linesBackward } from '../platform/backward-lines.ts';
import { LineSplitter } from '../platform/lines.ts';
import { continuesTurn, eventsOfEntry } from '../rpc/replay.ts';
import { MAX_LINE_BYTES, parseLine } from './entries.ts';

/** A page holds whole turns, and at least this many entries. */
const PAGE_ENTRIES = 80;

/** A torn or foreign line costs only itself. */
function entryOn(line: string): FileEntry | undefined {
  const entry = parseLine(line);
  return entry && 'type' in entry ? (entry as unknown as FileEntry) : undefined;
}

/** Reads only as far as the first prompt. */
export async function readOpening(path: string): Promise<{ cwd: string; prompt: string } | undefined> {
  const lines = new LineSplitter(MAX_LINE_BYTES, () => {});
  let cwd: string | undefined;
  for await (const chunk of createReadStream(path)) {
    for (const entry of [...lines.split(chunk)].flatMap((line) => entryOn(line) ?? [])) {
      if (entry.type === 'session') cwd = entry.cwd;
      const [event] = eventsOfEntry(entry);
      if (cwd && event?.type === 'user') return { cwd, prompt: event.text };
    }
  }
  return cwd ? { cwd, prompt: '' } : undefined;
}

interface Placed {
  entry: SessionEntry;
  offset: number;
}

async function* entriesBackward(path: string, before?: number): AsyncGenerator<Placed> {
  for await (const { line, offset } of linesBackward(path, MAX_LINE_BYTES, before)) {
    const entry = entryOn(line);
    if (entry && entry.type !== 'session') yield { entry, offset };
  }
}

/** Entries form a tree, and pi resumes at the last one. Where a parent's line is lost, the line before stands in. */
export async function* branchBackward(path: string, from?: Cursor): AsyncGenerator<Placed> {
  let { offset, entry: wanted } = from ?? {};
  for (;;) {
    for await (const placed of entriesBackward(path, offset)) {
      if (wanted !== undefined && placed.entry.id !== wanted) continue;
      // A foreign line has no parent, and neither has any entry in pi's first format.
      if (placed.entry.parentId === undefined && placed.entry.type !== 'message') continue;
      yield placed;
      if (placed.entry.parentId === null) return;
      [offset, wanted] = [placed.offset, placed.entry.parentId];
    }
    if (wanted === undefined) return;
    wanted = undefined;
  }
}

/** Among what was appended from an offset on: the last entry, and each one that the next line does not continue. */
export async function tipsSince(path: string, start: number): Promise<string[]> {
  const tips: string[] = [];
  let later: SessionEntry | undefined;
  for await (const { entry, offset } of entriesBackward(path)) {
    if (entry.parentId === undefined) continue;
    if (entry.id !== later?.parentId) tips.push(entry.id);
    if (offset < start) break;
    later = entry;
  }
  return tips;
}

/** The last turns of the branch that pi would resume, so that a long conversation opens as fast as a short one. */
export async function readPage(path: string, before?: Cursor): Promise<{ entries: SessionEntry[]; earlier?: Cursor }> {
  const entries: SessionEntry[] = [];
  /** The prompt at which the page starts, unless the message before it shows that it only steered. */
  let start: { count: number; earlier: Cursor } | undefined;
  for await (const { entry, offset } of branchBackward(path, before)) {
    const role = entry.type === 'message' ? entry.message?.role : undefined;
    if (start && role && role !== 'system') {
      if (!continuesTurn(entry)) return { entries: entries.slice(0, start.count).reverse(), earlier: start.earlier };
      start = undefined;
    }
    entries.push(entry);
    if (role === 'user' && entries.length >= PAGE_ENTRIES)
      start = { count: entries.length, earlier: { offset, entry: entry.parentId ?? undefined } };
  }
  return { entries: entries.reverse() };
}
