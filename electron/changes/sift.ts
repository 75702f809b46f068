import { constants, type Stats } from 'node:fs';
import { access, lstat } from 'node:fs/promises';
import { onDisk, parentsOf, type RawPath } from './git.ts';

export const MAX_FILE_BYTES = 10 * 1024 * 1024;

/** A top-level folder with more than this that is new and untracked, such as a node_modules that nobody ignored. */
const MAX_UNTRACKED = { files: 2000, bytes: 100 * 1024 * 1024 };
/** Few enough to leave the thread pool to others. */
const AT_ONCE = 64;

export interface Sifted {
  kept: Map<RawPath, Stats>;
  /** Files, and folders with a slash, each with a stamp that changes when it does. */
  unkept: Map<RawPath, string>;
}

export function stampOf({ size, mtimeMs }: Stats): string {
  return `${size} ${mtimeMs}`;
}

/** Looks at paths as git does: one that leads through a link is not there. */
export function statsUnder(root: string): (path: RawPath) => Promise<Stats | undefined> {
  const folders = new Map<RawPath, Promise<Stats | undefined>>();
  const look = (path: RawPath): Promise<Stats | undefined> =>
    lstat(onDisk(root, path)).catch((error) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)));
  return async (path) => {
    for (const parent of parentsOf(path)) {
      if (!folders.has(parent)) folders.set(parent, look(parent));
      if (!(await folders.get(parent))?.isDirectory()) return undefined;
    }
    return look(path);
  };
}

async function siftEach(root: string, paths: RawPath[]): Promise<Sifted> {
  const sifted: Sifted = { kept: new Map(), unkept: new Map() };
  const statsOf = statsUnder(root);
  const siftOne = async (path: RawPath): Promise<unknown> => {
    const stats = await statsOf(path);
    if (!stats) return undefined;
    if (stats.isDirectory()) {
      const folder = path.replace(/\/?$/, '/');
      const isRepository = await statsOf(`${folder}.git`);
      return isRepository && sifted.unkept.set(folder, '');
    }
    if (stats.isSymbolicLink()) return sifted.kept.set(path, stats);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return sifted.unkept.set(path, stampOf(stats));
    const isSurelyReadable = stats.uid === process.getuid?.() && stats.mode & 0o400;
    if (!isSurelyReadable) await access(onDisk(root, path), constants.R_OK);
    return sifted.kept.set(path, stats);
  };
  for (let start = 0; start < paths.length; start += AT_ONCE) {
    const batch = paths.slice(start, start + AT_ONCE);
    await Promise.all(batch.map((path) => siftOne(path).catch(() => sifted.unkept.set(path, 'unreadable'))));
  }
  return sifted;
}

/** Sorts paths into those worth a copy and those not. A path that has gone is in neither. */
export async function sift(root: string, known: RawPath[], untracked: RawPath[]): Promise<Sifted> {
  const sifted = await siftEach(root, known);
  for (const [top, paths] of Map.groupBy(untracked, (path) => path.slice(0, path.indexOf('/') + 1))) {
    const group = paths.length > MAX_UNTRACKED.files ? undefined : await siftEach(root, paths);
    const bytes = [...(group?.kept.values() ?? [])].reduce((sum, { size }) => sum + size, 0);
    if (!group || bytes > MAX_UNTRACKED.bytes) {
      for (const path of top ? [top] : paths) sifted.unkept.set(path, top && `${paths.length} ${bytes}`);
      continue;
    }
    for (const [path, stats] of group.kept) sifted.kept.set(path, stats);
    for (const [path, stamp] of group.unkept) sifted.unkept.set(path, stamp);
  }
  return sifted;
}
