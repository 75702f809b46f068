import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import type { Fields } from '../../../shared/fields.ts';
import { asTyped } from '../../../shared/prompt.ts';
import { headline } from '../../../shared/text.ts';
import { isHeader, readBatches, readLines } from '../entries.ts';
import { messageIn } from '../messages.ts';
import { type Passage, passagesOf } from './passages.ts';

/** A large file is read in steps, between which others get their answers. */
const STEP_BYTES = 1024 * 1024;
const OPENING_BYTES = 2048;
const SEAL_BYTES = 512;

/** What is known of a session file, and how far it has been read. */
export interface Reading {
  cwd?: string;
  prompt?: string;
  /** The name that it was given in pi. */
  name?: string;
  offset: number;
  /** Of the bytes before the offset, to tell a file that grew from one that was rewritten. */
  seal: string;
  /** The file's, once all of it has been read. */
  revision?: string;
}

function learn(reading: Reading, line: Fields): void {
  if (isHeader(line)) reading.cwd ??= line.cwd;
  if (line.type === 'session_info') reading.name = typeof line.name === 'string' ? headline(line.name) : undefined;
  const message = reading.prompt === undefined ? messageIn(line) : undefined;
  if (message?.role === 'user') reading.prompt = headline(asTyped(message.text).text);
}

export function sealOf(path: string, offset: number): string {
  const hash = createHash('sha256');
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(Math.min(SEAL_BYTES, offset));
    for (const start of [0, offset - bytes.length])
      hash.update(bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start)));
  } finally {
    closeSync(file);
  }
  return hash.digest('base64');
}

/** Only as far as the first prompt, which is enough to list it. */
export function firstReading(path: string): Reading {
  const reading: Reading = { offset: 0, seal: '' };
  for (const line of readLines(path, OPENING_BYTES)) {
    learn(reading, line);
    if (reading.prompt !== undefined) break;
  }
  return reading;
}

/** One step. `revision` is the file's from before it, so that what is appended meanwhile is noticed later. */
export function readOn(path: string, before: Reading, revision: string): { reading: Reading; passages: Passage[] } {
  const reading: Reading = { ...before, revision };
  const lines: Fields[] = [];
  for (const batch of readBatches(path, before.offset)) {
    for (const line of batch.lines) lines.push(line);
    reading.offset = batch.end;
    if (batch.end - before.offset < STEP_BYTES) continue;
    reading.revision = undefined;
    break;
  }
  for (const line of lines) learn(reading, line);
  return { reading: { ...reading, seal: sealOf(path, reading.offset) }, passages: passagesOf(lines) };
}
