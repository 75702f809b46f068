import { chmod, lstat, mkdir, mkdtemp, rm, rmdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { EXECUTABLE_MODE, LINK_MODE } from '../../shared/changes.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import { move } from '../platform/move.ts';
import { isWithin } from '../platform/paths.ts';
import { onDisk, parentsOf, shownPath } from './git.ts';
import type { Step } from './revert-plan.ts';
import { stampOf } from './sift.ts';

type Undo = () => Promise<unknown>;

async function stage(path: string, { content, found, permissions }: Step): Promise<void> {
  if (!content) return;
  if (content.mode === LINK_MODE) return symlink(content.bytes, path);
  const isExecutable = content.mode === EXECUTABLE_MODE;
  await writeFile(path, content.bytes, { mode: isExecutable ? 0o777 : 0o666 });
  const kept = found?.isFile() ? found.mode & 0o777 : permissions;
  if (kept === undefined) return;
  const flipped = isExecutable ? kept | ((kept & 0o444) >> 2) : kept & 0o666;
  await chmod(path, Boolean(kept & 0o100) === isExecutable ? kept : flipped);
}

async function swap(root: string, staging: string, steps: Step[], undos: Undo[]): Promise<void> {
  const moveUndoably = async (from: Buffer | string, to: Buffer | string): Promise<void> => {
    await move(from, to);
    undos.push(() => move(to, from));
  };
  for (const [index, step] of steps.entries()) await stage(join(staging, `new-${index}`), step);

  // Files go before the folders that they leave empty.
  const isFolder = ([, { found }]: [number, Step]): number => Number(found?.isDirectory() ?? false);
  for (const [index, { path, found }] of [...steps.entries()].sort((a, b) => isFolder(a) - isFolder(b))) {
    if (!found) continue;
    const aside = join(staging, `old-${index}`);
    await moveUndoably(onDisk(root, path), aside);
    if (!found.isDirectory() && stampOf(await lstat(aside)) !== stampOf(found))
      throw new Error(`${shownPath(path)} was edited just now`);
  }
  for (const [index, { path, content }] of steps.entries()) {
    if (!content) continue;
    for (const parent of parentsOf(path)) {
      const folder = onDisk(root, parent);
      if (await mkdir(folder, { recursive: true })) undos.push(() => rmdir(folder));
    }
    if (await lstat(onDisk(root, path)).catch(() => false)) throw new Error(`${shownPath(path)} was made just now`);
    await moveUndoably(join(staging, `new-${index}`), onDisk(root, path));
  }
}

/**
 * All or nothing: the new files are written beside the tree first, and then only renamed, which can be taken back.
 * `cwd` stays, even if it is left empty.
 */
export async function applySteps(root: string, cwd: string, steps: Step[]): Promise<void> {
  const staging = await mkdtemp(join(root, '.pier-revert-'));
  const undos: Undo[] = [];
  try {
    await swap(root, staging, steps, undos);
  } catch (error) {
    let isRestored = true;
    for (const undo of undos.reverse()) await undo().catch(() => (isRestored = false));
    if (isRestored) await rm(staging, { recursive: true, force: true });
    throw new PierError({
      code: 'conflict',
      message: `The files could not be changed: ${messageOf(error)}.`,
      hint: isRestored ? 'They are as they were. See to that, and try again.' : `Those now missing are in ${staging}.`,
    });
  }
  await rm(staging, { recursive: true, force: true });
  const parents = new Set(steps.flatMap(({ path, content }) => (content ? [] : parentsOf(path))));
  for (const parent of [...parents].sort((a, b) => b.length - a.length)) {
    if (!isWithin(join(root, shownPath(parent)), cwd)) await rmdir(onDisk(root, parent)).catch(() => {}); // Not empty.
  }
}
