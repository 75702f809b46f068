import type { Stats } from 'node:fs';
import { mkdtemp, readdir, readFile, readlink, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { EXECUTABLE_MODE, LINK_MODE, type Version } from '../../shared/changes.ts';
import { PierError } from '../../shared/problem.ts';
import { counted } from '../../shared/text.ts';
import type { FileChange } from './compare.ts';
import { onDisk, parentsOf, type RawPath, shownPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import { MAX_FILE_BYTES, statsUnder } from './sift.ts';

const PLAIN_MODE = '100644';
const MAX_NAMED = 20;

export interface Content {
  bytes: Buffer;
  mode: string;
}

export interface Step {
  path: RawPath;
  /** What was there when the plan was made. */
  found?: Stats;
  /** Missing for a file to delete. */
  content?: Content;
  permissions?: number;
}

function isSame(one: Content | undefined, other: Content | undefined): boolean {
  return one && other ? one.mode === other.mode && one.bytes.equals(other.bytes) : one === other;
}

async function readContent(path: Buffer, stats: Stats): Promise<Content | 'conflict'> {
  if (stats.isSymbolicLink()) return { bytes: await readlink(path, 'buffer'), mode: LINK_MODE };
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return 'conflict';
  return { bytes: await readFile(path), mode: stats.mode & 0o100 ? EXECUTABLE_MODE : PLAIN_MODE };
}

/** Carries the change between `from` and `to` over to what the file has since become. */
async function merge(store: ObjectStore, now: Content, from: Content, to: Content): Promise<Content | 'conflict'> {
  if ([now, from, to].some(({ mode }) => mode === LINK_MODE)) return 'conflict';
  const mode = from.mode === to.mode ? now.mode : to.mode;
  if (now.bytes.equals(from.bytes)) return { bytes: to.bytes, mode };
  if (to.bytes.equals(from.bytes) || to.bytes.equals(now.bytes)) return { bytes: now.bytes, mode };
  const folder = await mkdtemp(join(store.path, 'merge-'));
  try {
    const sides = [now, from, to].map(({ bytes }, index) => ({ bytes, path: join(folder, String(index)) }));
    for (const { path, bytes } of sides) await writeFile(path, bytes);
    // It fails on a conflict, and on a binary file.
    return await store.git.bytes(['merge-file', '--stdout', ...sides.map(({ path }) => path)]).then(
      (bytes) => ({ bytes, mode }),
      () => 'conflict' as const,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function filesIn(root: string, folder: RawPath): Promise<RawPath[]> {
  const files: RawPath[][] = [];
  for (const entry of await readdir(onDisk(root, folder), { encoding: 'buffer', withFileTypes: true })) {
    const path = `${folder}/${entry.name.toString('latin1')}`;
    files.push(entry.isDirectory() ? await filesIn(root, path) : [path]);
  }
  return files.flat();
}

/** The files that could not be written because a folder has their name, or a file or a link has their folder's. */
async function findBlocked(root: string, steps: Step[]): Promise<RawPath[]> {
  const statsOf = statsUnder(root);
  const deleted = new Set(steps.filter(({ content }) => !content).map(({ path }) => path));
  const blocked: RawPath[] = [];
  for (const { path, found } of steps.filter(({ content }) => content)) {
    const inTheWay = found?.isDirectory() ? await filesIn(root, path) : [];
    for (const parent of parentsOf(path)) if ((await statsOf(parent))?.isDirectory() === false) inTheWay.push(parent);
    if (inTheWay.some((other) => !deleted.has(other))) blocked.push(path);
  }
  return blocked;
}

/** Works out how to take each file from its `before` to its `after`, keeping later edits. Throws if any cannot be. */
export async function planSteps(store: ObjectStore, root: string, changes: FileChange[]): Promise<Step[]> {
  const contents = await store.read(changes.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat()));
  const contentOf = (version: Version | undefined): Content | undefined => {
    if (!version) return undefined;
    const bytes = contents.get(version.id);
    if (bytes) return { bytes, mode: version.mode };
    const message = `Pier’s copies of these files, in ${store.path}, are damaged.`;
    throw new PierError({ code: 'not_found', message, hint: 'Nothing was changed. Use git, or edit them by hand.' });
  };

  const statsOf = statsUnder(root);
  const steps: Step[] = [];
  const conflicts: RawPath[] = [];
  for (const { path, before, after, permissions } of changes) {
    const [from, to] = [contentOf(before), contentOf(after)];
    const found = await statsOf(path);
    const now = found && !found.isDirectory() ? await readContent(onDisk(root, path), found) : undefined;
    let content: Content | 'conflict' | undefined = 'conflict';
    if (now !== 'conflict') {
      if (isSame(now, to)) continue;
      if (isSame(now, from)) content = to;
      else if (now && from && to) content = await merge(store, now, from, to);
    }
    if (content === 'conflict') conflicts.push(path);
    else steps.push({ path, found, content, permissions });
  }
  conflicts.push(...(await findBlocked(root, steps)));
  if (conflicts.length === 0) return steps;

  const more = conflicts.length > MAX_NAMED ? [`and ${conflicts.length - MAX_NAMED} more`] : [];
  throw new PierError({
    code: 'conflict',
    message: `Nothing was changed, because later edits to ${counted(conflicts.length, 'file')} would be lost.`,
    hint: 'Revert the later turns first, or make the change by hand.',
    details: [...conflicts.slice(0, MAX_NAMED).map(shownPath), ...more].join('\n'),
  });
}
