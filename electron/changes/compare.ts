import type { ChangedFile, ChangeList, Version } from '../../shared/changes.ts';
import { parentsOf, type RawPath, shownPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import type { Snapshot } from './snapshots.ts';

const MAX_LISTED_FILES = 1000;
const ABSENT_MODE = '000000';
const SUBMODULE_MODE = '160000';

/** Its path is raw. */
export interface FileChange extends ChangedFile {
  /** Of a file that not everyone may read. */
  permissions?: number;
}

function versionOf(mode = ABSENT_MODE, id = ''): Version | undefined {
  return mode === ABSENT_MODE ? undefined : { id, mode };
}

export async function compareTrees(
  store: ObjectStore,
  before: string,
  after: string,
  flags: string[] = [],
): Promise<FileChange[]> {
  const fields = await store.git.fields(['diff-tree', '-r', '-z', '--raw', '--numstat', ...flags, before, after]);
  const changes = new Map<RawPath, FileChange>();
  const counted: FileChange[] = [];
  const reader = fields.values();
  for (const field of reader) {
    if (field.startsWith(':')) {
      const [oldMode, newMode, oldId, newId] = field.slice(1).split(' ');
      const path = reader.next().value ?? '';
      const change = { path, before: versionOf(oldMode, oldId), after: versionOf(newMode, newId) };
      if (oldMode !== SUBMODULE_MODE) changes.set(path, change);
      continue;
    }
    const [, added, removed, path = ''] = /^(.+?)\t(.+?)\t(.*)$/s.exec(field) ?? [];
    const change = changes.get(path);
    const lines = added === '-' ? undefined : { added: Number(added), removed: Number(removed) };
    if (change) counted.push({ ...change, lines });
  }
  return counted;
}

/** Puts a bare entry in place of each of these paths. */
export function withUnkept(changes: FileChange[], paths: RawPath[]): FileChange[] {
  const unkept = new Set(paths);
  return [...changes.filter(({ path }) => !unkept.has(path)), ...[...unkept].map((path) => ({ path, isUnkept: true }))];
}

/** `ignored` is what the repository ignored at the first snapshot. */
export async function compareSnapshots(
  store: ObjectStore,
  before: Snapshot,
  after: Snapshot,
  ignored: Set<RawPath>,
): Promise<FileChange[]> {
  const changes = (before.tree === after.tree ? [] : await compareTrees(store, before.tree, after.tree))
    .filter(({ path }) => before.listed.has(path) || after.listed.has(path))
    .map((change) => ({
      ...change,
      permissions: before.permissions.get(change.path) ?? after.permissions.get(change.path),
    }));
  // A file that only came into view, as when a line leaves .gitignore, is not new, and a revert must not delete it.
  const wasOutOfView = (path: RawPath): boolean =>
    [path, ...parentsOf(path).map((parent) => `${parent}/`)].some((way) => ignored.has(way) || before.unkept.has(way));
  const revealed = changes.filter((change) => !change.before && wasOutOfView(change.path)).map(({ path }) => path);
  const restamped = [...before.unkept.keys(), ...after.unkept.keys()].filter(
    (path) => before.unkept.get(path) !== after.unkept.get(path),
  );
  return withUnkept(changes, [...revealed, ...restamped]);
}

export function listChanges(root: string, changes: FileChange[]): ChangeList {
  const sum = (side: 'added' | 'removed'): number => changes.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0);
  const unkept = changes.filter(({ isUnkept }) => isUnkept).length;
  return {
    root,
    files: changes
      .slice(0, MAX_LISTED_FILES)
      .map(({ path, permissions, ...rest }) => ({ ...rest, path: shownPath(path) })),
    total: { files: changes.length, added: sum('added'), removed: sum('removed'), unkept },
  };
}
