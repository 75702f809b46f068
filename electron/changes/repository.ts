import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import type { Home } from '../home/home.ts';
import { isWithin, withAncestors } from '../platform/paths.ts';
import type { Git } from './git.ts';

export interface Repository {
  root: string;
  /** What its worktrees share. */
  commonDir: string;
  objectFormat: string;
}

/** Starts no process. A repository around Pier's own data, such as a home folder's, does not hold a scratch folder. */
export function findRoot(cwd: string, home: Home): string | undefined {
  if (splitRemoteFolder(cwd)) return undefined;
  return withAncestors(cwd)
    .filter((folder) => !isWithin(home.path, cwd) || isWithin(home.path, folder))
    .find((folder) => existsSync(join(folder, '.git')));
}

export async function readRepository(git: Git, root: string): Promise<Repository> {
  const answer = await git.at({ cwd: root }).text(['rev-parse', '--show-object-format', '--git-common-dir']);
  const [objectFormat = '', ...commonDir] = answer.split('\n');
  return { root, objectFormat, commonDir: resolve(root, commonDir.join('\n')) };
}

/** Whatever the repository's `core.worktree` says, its files are those under its root. */
export function gitInRepository(git: Git, root: string): Git {
  return git.at({ cwd: root, variables: { GIT_WORK_TREE: root } });
}
