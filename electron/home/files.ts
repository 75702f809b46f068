import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, PierError } from '../../shared/problem.ts';
import { revisionOf } from '../platform/paths.ts';
import { makePrivateFolder } from './home.ts';

/** The version of every file format that Pier defines. */
export const FORMAT = 1;

export function refuseNewerFormat(path: string, format: unknown): void {
  if (typeof format !== 'number' || format <= FORMAT) return;
  throw new PierError({
    code: 'invalid',
    message: `${path} was written by a newer Pier (format ${format}).`,
    hint: 'Update Pier. The file has not been changed.',
  });
}

export function listFolder(path: string): string[] {
  return existsSync(path) ? readdirSync(path).filter((name) => !name.startsWith('.')) : [];
}

/** The file's text, less any byte order mark, or nothing if there is no such file. */
export function readText(path: string): string | undefined {
  return existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;
}

export async function writeText(path: string, text: string | Buffer): Promise<void> {
  try {
    makePrivateFolder(dirname(path));
    await writeFileAtomic(path, text, { mode: 0o600 });
  } catch (error) {
    throw new PierError({
      code: 'internal',
      message: `${path} could not be saved: ${messageOf(error)}.`,
      hint: 'Check that the disk has room and that the folder is writable.',
    });
  }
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
