// Keeps a command from writing what would later run outside the sandbox.
import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { RUN_LATER } from './limits.ts';

/** The rest of a repository is data, and stays writable so that commits work. */
const IN_GIT = ['hooks', 'config', 'config.worktree', 'modules', 'worktrees'];
/** Held even where they do not exist yet. */
const RESERVED = ['.git', '.pi', '.vscode'];
const SEARCH_DEPTH = 2;
const HOLD = /^\.pier-hold-(\d+)-/;

export interface Protection {
  readOnly: string[];
  release(): void;
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function findExisting(folder: string, depth: number): string[] {
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (RUN_LATER.includes(entry.name.toLowerCase())) return [path];
    return depth > 0 && entry.isDirectory() && entry.name !== 'node_modules' ? findExisting(path, depth - 1) : [];
  });
}

/**
 * Linux can make only what exists read-only, and only for as long as it exists. So a missing folder is made, and each
 * command, of whichever pi, keeps an empty folder in it, which git does not show. The last to leave removes it.
 */
function hold(path: string): string[] {
  const isThere = lstatSync(path, { throwIfNoEntry: false });
  if (isThere && !(isThere.isDirectory() && attempt(() => readdirSync(path))?.every((name) => HOLD.test(name))))
    return [];
  const own = join(path, `.pier-hold-${process.pid}-${randomUUID()}`);
  return attempt(() => mkdirSync(own, { recursive: true })) ? [own] : [];
}

function letGo(own: string): void {
  const folder = dirname(own);
  const isAbandoned = (name: string): boolean => {
    const pid = HOLD.exec(name)?.[1];
    return pid !== undefined && !attempt(() => process.kill(Number(pid), 0));
  };
  const abandoned = (attempt(() => readdirSync(folder)) ?? []).filter(isAbandoned).map((name) => join(folder, name));
  for (const path of [own, ...abandoned, folder]) attempt(() => rmdirSync(path));
}

/** For as long as one command runs in these folders. */
export function protect(folders: string[]): Protection {
  const reserved = folders.flatMap((folder) => RESERVED.map((name) => join(folder, name)));
  const found = folders.flatMap((folder) => findExisting(folder, SEARCH_DEPTH));
  const repositories = found.filter((path) => path.endsWith('/.git') && existsSync(join(path, 'HEAD')));
  const hooks = repositories.map((path) => join(path, 'hooks'));
  const holds = process.platform === 'linux' ? [...reserved, ...hooks].flatMap(hold) : [];
  const inGit = repositories.flatMap((path) => IN_GIT.map((name) => join(path, name))).filter(existsSync);
  // It would give git another config. git fails on an empty one, so it cannot be held, but only taken away again.
  const redirections = repositories.map((path) => join(path, 'commondir')).filter((path) => !existsSync(path));
  const whole = [...reserved, ...found].filter((path) => !repositories.includes(path));
  return {
    readOnly: [...new Set([...whole, ...hooks, ...inGit])],
    release(): void {
      for (const path of redirections) attempt(() => rmSync(path, { force: true }));
      holds.forEach(letGo);
    },
  };
}
