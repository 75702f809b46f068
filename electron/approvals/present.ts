import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import { revisionOf } from '../platform/paths.ts';
import { type Bounds, isPiersOwn } from './decision.ts';

/** Comparing more would hold up the main process. */
export const MAX_BYTES = 500_000;

/** `obstacle` describes a file whose text cannot be compared. With neither, there is no file. */
export interface Present {
  text?: string;
  obstacle?: string;
}

export interface Look {
  present: Present;
  revision: string;
}

export const count = (amount: number): string => amount.toLocaleString('en');

async function readPresent(path: string, bounds: Omit<Bounds, 'cwd'>): Promise<Present> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) return { obstacle: 'something that is not a regular file' };
    if (isPiersOwn(path, bounds)) return { obstacle: 'one of Pier’s own files, which may hold secrets' };
    if (stats.size > MAX_BYTES) return { obstacle: `a file of ${count(stats.size)} bytes, too large to compare` };
    const bytes = await readFile(path);
    if (bytes.includes(0) || !isUtf8(bytes)) return { obstacle: `a binary file of ${count(stats.size)} bytes` };
    return { text: bytes.toString() };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' ? {} : { obstacle: `a file that cannot be read (${code})` };
  }
}

/** At a file of the machine that this runs on. */
export async function lookAt(path: string, bounds: Omit<Bounds, 'cwd'>): Promise<Look> {
  return { revision: revisionOf(path), present: await readPresent(path, bounds) };
}

/** At a file of the machine that pi runs on. A path that a host names is never opened here. */
export async function lookWithin(bounds: Bounds, path: string): Promise<Look> {
  if (bounds.host) return bounds.host.look(path);
  if (!splitRemoteFolder(bounds.cwd)) return lookAt(path, bounds);
  return { revision: '', present: { obstacle: 'a file on a host that is not connected' } };
}
