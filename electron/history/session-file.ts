import { closeSync, createReadStream, existsSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import type { FileEntry, SessionEntry } from '@earendil-works/pi-coding-agent';
import type { Ending, PierEvent } from '../../shared/events.ts';
import { LineSplitter, parseJsonLine } from '../platform/lines.ts';
import { endingAfter, SUMMARIZED, translateMessage } from '../rpc/translate.ts';

const MAX_LINE_BYTES = 256 * 1024 * 1024;

/** A torn or foreign line costs only itself. */
async function* entriesOf(path: string): AsyncGenerator<FileEntry> {
  const lines = new LineSplitter(MAX_LINE_BYTES, () => {});
  const parse = (line: string): FileEntry[] => [parseJsonLine(line) ?? []].flat() as FileEntry[];
  for await (const chunk of createReadStream(path)) yield* [...lines.split(chunk)].flatMap(parse);
  yield* parse(lines.takeRest());
}

/** An old pi would append to a torn last line, and so lose the entry that the rest of the conversation hangs on. */
export function closeTornLine(path: string): void {
  if (!existsSync(path)) return;
  const file = openSync(path, 'a+');
  const last = Buffer.from('\n');
  readSync(file, last, 0, 1, Math.max(fstatSync(file).size - 1, 0));
  if (last.toString() !== '\n') writeSync(file, '\n');
  closeSync(file);
}

function eventsOf(entry: FileEntry): PierEvent[] {
  try {
    return entry.type === 'message' ? translateMessage(entry.message) : [];
  } catch {
    return []; // JSON, but not in the shape of pi's messages.
  }
}

/** Reads only as far as the first prompt. */
export async function readOpening(path: string): Promise<{ cwd: string; prompt: string } | undefined> {
  let cwd: string | undefined;
  for await (const entry of entriesOf(path)) {
    if (entry.type === 'session') cwd = entry.cwd;
    const [event] = eventsOf(entry);
    if (cwd && event?.type === 'user') return { cwd, prompt: event.text };
  }
  return undefined;
}

/** Entries form a tree, and pi resumes at the last one. Where a parent's line is lost, the line before stands in. */
function activeBranch(entries: SessionEntry[]): SessionEntry[] {
  const positions = new Map(entries.map((entry, index) => [entry.id, index]));
  const branch: SessionEntry[] = [];
  for (let index = entries.length - 1; index >= 0; ) {
    const entry = entries[index] as SessionEntry;
    branch.push(entry);
    index = entry.parentId === null ? -1 : Math.min(positions.get(entry.parentId) ?? index, index - 1);
  }
  return branch.reverse();
}

export async function readSession(path: string): Promise<{ cwd?: string; model?: string; events: PierEvent[] }> {
  const entries = await Array.fromAsync(entriesOf(path));
  const events: PierEvent[] = [];
  let model: string | undefined;
  let ending: Ending | undefined;
  const settle = (): void => {
    if (ending) events.push({ type: 'settled', ...ending, unanswered: [] });
  };

  for (const entry of activeBranch(entries.filter((entry): entry is SessionEntry => 'parentId' in entry))) {
    const translated = eventsOf(entry);
    if (entry.type === 'model_change') model = `${entry.provider}/${entry.modelId}`;
    if (entry.type === 'compaction') events.push(SUMMARIZED);
    if (entry.type !== 'message' || translated.length === 0) continue;
    if (entry.message.role === 'user') settle();
    // A turn whose last line is not a final reply was cut off.
    const { message } = entry;
    ending =
      message.role === 'assistant' && message.stopReason !== 'toolUse' ? endingAfter(message) : { status: 'aborted' };
    events.push(...translated);
  }
  settle();
  return { cwd: entries.find((entry) => entry.type === 'session')?.cwd, model, events };
}
