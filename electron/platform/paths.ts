import { type BigIntStats, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Place } from '../../shared/place.ts';
import { PierError } from '../../shared/problem.ts';

export function expandTilde(path: string, home?: string): string {
  return path === '~' || path.startsWith('~/') || path.startsWith(`~${sep}`)
    ? (home ?? homedir()) + path.slice(1)
    : path;
}

/** A relative path starts at this process's working folder. */
export const fromHere = (written: string): string => resolve(expandTilde(written));

/** A relative path starts at the user's home. */
export const fromHome = (written: string): string => resolve(homedir(), expandTilde(written));

/** Whether a path is the folder or lies in it. Both must be real paths. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}

/** The real path of a working folder as a user wrote it. A relative one starts at their home. */
export function realFolder(written: string, place?: Place): string {
  const path = fromHome(written);
  let fault = 'is a file, not a folder';
  try {
    if (statSync(path).isDirectory()) return realpathSync.native(path);
  } catch (error) {
    fault = (error as NodeJS.ErrnoException).code === 'EACCES' ? 'may not be opened' : 'does not exist';
  }
  throw new PierError({
    code: 'not_found',
    message: `The working folder ${path} ${fault}.`,
    hint: 'Choose another folder, or create this one.',
    field: 'cwd',
    place,
  });
}

export function revisionIn({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${ino}:${size}:${mtimeNs}:${ctimeNs}`;
}

/** Changes whenever the file or folder does, without reading it. Empty if it cannot be found. */
export function revisionOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
    return stats ? revisionIn(stats) : '';
  } catch {
    return ''; // A parent is a file, or may not be entered.
  }
}

/** Stays the same as a folder's content changes, but not when the folder is replaced. */
export function identityOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return `${stats?.ino}:${stats?.birthtimeNs}`;
}
