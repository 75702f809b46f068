import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import type { Fields } from '../../shared/fields.ts';
import { LEAF_ENTRY } from '../companion/protocol.ts';
import { tryParseObject } from '../platform/json.ts';
import { LineSplitter } from '../platform/lines.ts';

const CHUNK_BYTES = 64 * 1024;
export const MAX_LINE_BYTES = 256 * 1024 * 1024;

export interface Entry extends Fields {
  type: string;
  id: string;
  parentId: string | null;
}

export interface Batch {
  lines: Fields[];
  /** Where to go on from. It is never within a line, so one that is still being written is read again. */
  end: number;
}

/** Anyone may have written it, so no field is sure to be there. An editor may have put a byte order mark in front. */
export function parseLine(line: string): Fields | undefined {
  return tryParseObject(line.trimStart());
}

/** Reads forward from a byte offset. It blocks, so whole files are for the worker. A torn line costs only itself. */
export function* readBatches(path: string, start = 0, chunkBytes: number = CHUNK_BYTES): Generator<Batch> {
  const splitter = new LineSplitter(MAX_LINE_BYTES, () => {});
  const parse = (line: string): Fields[] => [parseLine(line) ?? []].flat();
  const file = openSync(path, 'r');
  try {
    let position = start;
    for (;;) {
      const buffer = Buffer.allocUnsafe(chunkBytes);
      const chunk = buffer.subarray(0, readSync(file, buffer, 0, chunkBytes, position));
      if (chunk.length === 0) break;
      const lines = [...splitter.split(chunk)].flatMap(parse);
      const lastBreak = chunk.lastIndexOf('\n');
      if (lastBreak !== -1) yield { lines, end: position + lastBreak + 1 };
      position += chunk.length;
    }
    const lines = parse(splitter.takeRest());
    if (lines.length > 0) yield { lines, end: position };
  } finally {
    closeSync(file);
  }
}

export function* readLines(path: string, chunkBytes?: number): Generator<Fields> {
  for (const { lines } of readBatches(path, 0, chunkBytes)) yield* lines;
}

export function isHeader(line: Fields): line is Fields & { cwd: string } {
  return line.type === 'session' && typeof line.cwd === 'string';
}

export function isEntry(line: Fields): line is Entry {
  const { type, id, parentId } = line;
  return typeof type === 'string' && typeof id === 'string' && (parentId === null || typeof parentId === 'string');
}

export function newEntry(type: string, parentId: string | null, fields: Fields): Entry {
  return { type, id: randomUUID(), parentId, timestamp: new Date().toISOString(), ...fields };
}

/** pi resumes at a file's last entry, and shows the model nothing of a custom one. */
export function leafAt(parentId: string | null): Entry {
  return newEntry('custom', parentId, { customType: LEAF_ENTRY });
}

export function toLines(lines: Fields[]): string {
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
