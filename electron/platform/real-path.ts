import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expandTilde } from './paths.ts';

interface Target {
  path: string;
  exists: boolean;
}

/** Where a path given to a file tool really leads, read as pi would read it. */
export function locateTarget(written: string, cwd: string): Target {
  return follow(absolutePath(written, cwd));
}

export function absolutePath(written: string, cwd: string): string {
  return resolve(cwd, written.startsWith('file://') ? fileURLToPath(written) : expandTilde(written));
}

function follow(path: string): Target {
  try {
    return { path: realpathSync.native(path), exists: true };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || dirname(path) === path) throw error;
  }
  const inRealParent = join(follow(dirname(path)).path, basename(path));
  const link = linkAt(inRealParent);
  // Writing to a dangling link creates the file that it points at.
  return { path: link ? follow(resolve(dirname(inRealParent), link)).path : inRealParent, exists: false };
}

function linkAt(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** A path that cannot be followed cannot be opened either, so it stands as it is written. */
export function real(path: string, from = '/'): string {
  try {
    return locateTarget(path, from).path;
  } catch {
    return resolve(from, path);
  }
}
