import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { diskFaultIn, diskProblem } from '../../shared/disk-problem.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import { tryParseObject } from '../platform/json.ts';
import { revisionOf } from '../platform/paths.ts';
import { type Content, replaceFile } from '../platform/replace-file.ts';
import { makePrivateFolder } from './home.ts';

/** The version of every file format that Pier defines. */
export const FORMAT = 1;

function isNewer(format: unknown): boolean {
  return typeof format === 'number' && format > FORMAT;
}

export function refuseNewerFormat(path: string, format: unknown): void {
  if (!isNewer(format)) return;
  throw new PierError({
    code: 'invalid',
    message: `${path} was written by a newer Pier (format ${format}).`,
    hint: 'Update Pier. The file has not been changed.',
  });
}

function startOf(path: string): string {
  const start = Buffer.alloc(64);
  const file = openSync(path, 'r');
  try {
    return start.toString('utf8', 0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}

/** The format that one of Pier's plain JSON files claims, if it is there. Pier puts it first, which spares the rest. */
function formatOf(path: string): unknown {
  const first = existsSync(path) && /^\{\s*"format":\s*(\d+),/.exec(startOf(path));
  if (first) return Number(first[1]);
  return tryParseObject(readText(path) ?? '')?.format;
}

/** For a file that counts as missing when it cannot be read, and would therefore be replaced or cleared away. */
export function refuseNewerFile(path: string): void {
  refuseNewerFormat(path, formatOf(path));
}

export function isNewerFile(path: string): boolean {
  return isNewer(formatOf(path));
}

export function listFolder(path: string): string[] {
  return existsSync(path) ? readdirSync(path).filter((name) => !name.startsWith('.')) : [];
}

/** The file's text, less any byte order mark, or nothing if there is no such file. */
export function readText(path: string): string | undefined {
  return existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;
}

export async function writeText(path: string, text: Content): Promise<void> {
  try {
    makePrivateFolder(dirname(path));
    await replaceFile(path, text, 0o600);
  } catch (error) {
    const fault = diskFaultIn(messageOf(error));
    if (fault) throw new PierError(diskProblem(fault, path));
    throw new PierError({
      code: 'internal',
      message: `${path} could not be saved: ${messageOf(error)}.`,
      hint: 'Check that its folder is writable.',
    });
  }
}

/** One of Pier's plain JSON files. One that does not fit the schema counts as missing. */
export function readRecord<T>(path: string, schema: z.ZodType<T>): T | undefined {
  return schema.safeParse(tryParseObject(readText(path) ?? '')).data;
}

/** Writes one of Pier's plain JSON files with its format, unless a newer Pier's is in its place. */
export async function writeRecord(path: string, record: object, indent?: number): Promise<void> {
  refuseNewerFile(path);
  await writeText(path, `${JSON.stringify({ format: FORMAT, ...record }, null, indent)}\n`);
}

/** Files are the truth and may be edited by hand, so each read looks at the disk, but parses only what has changed. */
export class ParsedFiles<T> {
  readonly #known = new Map<string, { revision: string; value: T }>();

  read(path: string, parse: () => T): T | undefined {
    const revision = revisionOf(path);
    if (!revision) return undefined;
    if (this.#known.get(path)?.revision !== revision) this.#known.set(path, { revision, value: parse() });
    return this.#known.get(path)?.value;
  }
}
