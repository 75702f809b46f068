import { appendFile, readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { SessionEntry } from '@earendil-works/pi-coding-agent';
import { writeText } from '../home/files.ts';
import { Serial } from '../platform/async.ts';
import { linesBackward } from '../platform/backward-lines.ts';
import { breathe } from '../platform/breathe.ts';
import { tryParseObject } from '../platform/json.ts';
import { type Entry, isHeader, leafAt, MAX_LINE_BYTES, readLines, toLines } from './entries.ts';
import { branchBackward } from './session-file.ts';

/** What every pi that Pier runs writes. */
const SESSION_VERSION = 3;
const HEADER_BYTES = 16 * 1024;
const NAMED_FOLDER = /"type":"session",.*?("cwd":"(?:[^"\\\n]|\\.)*")/;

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
    const value = tryParseObject(line);
    if (value) return { isTorn, lastId: value.id };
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

/** pi wants it as the first line that is whole. */
function lacksHeader(path: string): boolean {
  const [first = {}] = readLines(path, HEADER_BYTES);
  return !isHeader(first);
}

const headerMends = new Serial();

/**
 * pi refuses a file whose first line is torn, so a new one is put in front of all that it holds. `cwd` is for when the
 * torn line no longer names the folder.
 */
export function mendHeader(path: string, cwd: string): Promise<void> {
  return headerMends.run(async () => {
    await breathe(); // After a kill, every session is looked at.
    if (!lacksHeader(path)) return;
    const bytes = await readFile(path);
    const [, field = ''] = NAMED_FOLDER.exec(bytes.toString('utf8', 0, HEADER_BYTES)) ?? [];
    const folder = tryParseObject(`{${field}}`);
    const header = { type: 'session', version: SESSION_VERSION, id: basename(path, '.jsonl'), cwd, ...folder };
    await writeText(path, Buffer.concat([Buffer.from(toLines([{ ...header, timestamp: new Date() }])), bytes]));
  });
}

/** Before pi opens a file: appends what it takes for a torn or foreign line to cost only itself. */
export async function mendSession(path: string): Promise<void> {
  const [{ isTorn, lastId }, { leaf, standIns }] = await Promise.all([readTail(path), findGaps(path)]);
  const needsLeaf = leaf && (standIns.length > 0 || lastId !== leaf);
  const added = needsLeaf ? toLines([...standIns, { ...leafAt(leaf), mends: standIns.map(({ id }) => id) }]) : '';
  if (isTorn || added) await appendFile(path, (isTorn ? '\n' : '') + added);
}
