import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { z } from 'zod';
import type { ChangeList, UnmergedWork, WorktreeView } from '../../shared/changes.ts';
import { PierError } from '../../shared/problem.ts';
import { isNewerFile, listFolder, readRecord, refuseNewerFile, writeRecord } from '../home/files.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { isWithin } from '../platform/paths.ts';
import { compareTrees, listChanges, withUnkept } from './compare.ts';
import type { Git } from './git.ts';
import { findRoot, gitInRepository, readRepository } from './repository.ts';
import type { SnapshotPool } from './snapshot-pool.ts';

/** A commit holds a file as git normalised it, and a snapshot as it is on disk. */
const ACROSS_LINE_ENDINGS = ['--ignore-cr-at-eol'];
const NO_WORK: UnmergedWork = { uncommittedFiles: 0, commits: 0 };

const recordSchema = z.object({
  origin: z.string(),
  commonDir: z.string(),
  branch: z.string(),
  /** The commit at which it started. */
  base: z.string(),
  /** Whether a conversation has started in it. */
  isClaimed: z.boolean(),
});

type Worktree = z.output<typeof recordSchema> & { path: string };

/** The git worktrees that Pier made. Each is known by any folder in it, so a fork of a conversation finds it too. */
export class Worktrees {
  readonly #home: Home;
  readonly #git: Git;
  readonly #pool: SnapshotPool;
  readonly #requireQuiet: (root: string) => void;
  /** Outside the worktrees, where an agent could rewrite them. */
  readonly #records: string;

  constructor(home: Home, git: Git, pool: SnapshotPool, requireQuiet: (root: string) => void) {
    this.#home = home;
    this.#git = git;
    this.#pool = pool;
    this.#requireQuiet = requireQuiet;
    this.#records = join(home.changes, '.worktrees');
  }

  /** Returns the folder in the new worktree that stands where `cwd` does in its own. */
  async create(cwd: string): Promise<string> {
    const origin = findRoot(cwd, this.#home) ?? cwd;
    const git = await this.#git.at({ cwd: origin }).withoutFilters();
    const { commonDir } = await readRepository(git, origin);
    const base = await git.text(['rev-parse', '--verify', 'HEAD^{commit}']).catch(() => {
      const hint = 'Make a first commit, or work in the folder itself.';
      throw new PierError({ code: 'conflict', message: `${origin} has no commit for a worktree to start from.`, hint });
    });
    const suffix = randomBytes(3).toString('hex');
    const path = join(this.#home.worktrees, `${basename(origin).replace(/^\.+/, '').slice(0, 60)}-${suffix}`);
    const worktree = { path, origin, commonDir, base, branch: `pier/${suffix}`, isClaimed: false };
    makePrivateFolder(this.#home.worktrees);
    // The checkout is a step of its own, because settings can depend on the branch and the folder.
    await git.bytes(['worktree', 'add', '--no-checkout', '-b', worktree.branch, path, base]);
    try {
      await (await this.#inside(worktree)).bytes(['read-tree', '-u', '--reset', base]);
      await this.#save(worktree);
    } catch (error) {
      await this.#delete(worktree, false);
      throw error;
    }
    const folder = join(path, relative(origin, cwd));
    await mkdir(folder, { recursive: true }); // It may hold nothing that is committed.
    return folder;
  }

  claim(cwd: string): Promise<void> {
    return this.#save({ ...this.#get(cwd), isClaimed: true });
  }

  /** For one in which no conversation started. */
  async discard(cwd: string): Promise<void> {
    const { path } = this.#get(cwd);
    if (existsSync(path)) await this.remove(path, NO_WORK);
    await rm(this.#recordFile(path), { force: true });
  }

  async clearUnclaimed(): Promise<void> {
    for (const file of listFolder(this.#records)) {
      if (isNewerFile(join(this.#records, file))) continue;
      const worktree = this.#find(join(this.#home.worktrees, basename(file, '.json')));
      if (worktree && !worktree.isClaimed) await this.discard(worktree.path).catch(() => {}); // Someone has used it.
    }
  }

  async find(cwd: string): Promise<WorktreeView | undefined> {
    const worktree = this.#find(cwd);
    if (!worktree) return undefined;
    const { path, origin, branch } = worktree;
    const isRemoved = !existsSync(path);
    const git = this.#git.at({ cwd: path });
    const current = isRemoved ? '' : await git.text(['branch', '--show-current']).catch(() => '');
    return { path, origin, isRemoved, branch: current || branch };
  }

  /** All that differs from where it started, committed or not. */
  async changes(cwd: string): Promise<ChangeList> {
    const worktree = this.#get(cwd);
    const { path, base } = worktree;
    const git = await this.#inside(worktree);
    // git's own word on which files differ, since a snapshot knows nothing of filters and sparse checkouts.
    const differing = new Set([
      ...(await git.fields(['diff-index', '--name-only', '--ignore-submodules', '-z', base])),
      ...(await git.fields(['ls-files', '--others', '--exclude-standard', '-z'])),
    ]);
    if (differing.size === 0) return listChanges(path, []);
    const snapshots = await this.#pool.of(path);
    const { tree, unkept } = await snapshots.take();
    const changes = await compareTrees(snapshots.store, base, tree, ACROSS_LINE_ENDINGS);
    const uncopied = [...unkept].filter(([file, stamp]) => differing.has(file) || (file.endsWith('/') && stamp));
    const listed = withUnkept(
      changes.filter((change) => differing.has(change.path)),
      uncopied.map(([file]) => file),
    );
    return listChanges(path, listed);
  }

  async patch(cwd: string, before?: string, after?: string): Promise<string> {
    return (await this.#pool.of(this.#get(cwd).path)).store.patch(before, after, ACROSS_LINE_ENDINGS);
  }

  async work(cwd: string): Promise<UnmergedWork> {
    const worktree = this.#get(cwd);
    const git = await this.#inside(worktree);
    const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=all'];
    // Looking into a submodule would run its own filters, so one that is checked out counts as work.
    const submodules = (await git.fields(['ls-files', '--stage', '-z']))
      .filter((entry) => entry.startsWith('160000'))
      .filter((entry) => existsSync(join(worktree.path, entry.slice(entry.indexOf('\t') + 1), '.git')));
    return {
      uncommittedFiles: (await git.fields(status)).length + submodules.length,
      commits: await this.#countUnmerged(git, worktree, ['HEAD', `refs/heads/${worktree.branch}`]),
    };
  }

  /** Commits are never lost: a branch stays for as long as it alone has any. */
  async remove(cwd: string, seen: UnmergedWork): Promise<void> {
    const worktree = this.#get(cwd);
    const { uncommittedFiles, commits } = await this.work(cwd);
    if (uncommittedFiles > seen.uncommittedFiles || commits > seen.commits) {
      const message = 'The worktree has work that is not merged, and was not removed.';
      throw new PierError({ code: 'conflict', message, hint: 'Look at it again.' });
    }
    this.#requireQuiet(worktree.path);
    const git = await this.#inside(worktree);
    const adrift = await git.text(['rev-list', '--max-count=1', 'HEAD', '--not', '--branches', '--remotes']);
    if (adrift) await git.bytes(['branch', `${worktree.branch}-detached`, adrift]);
    await this.#delete(worktree, (await this.#countUnmerged(git, worktree, [`refs/heads/${worktree.branch}`])) > 0);
  }

  async #countUnmerged(git: Git, { branch }: Worktree, tips: string[]): Promise<number> {
    const elsewhere = ['--not', `--exclude=${branch}`, '--branches', '--remotes'];
    return Number(await git.text(['rev-list', '--count', '--ignore-missing', ...tips, ...elsewhere, '--']));
  }

  async #delete({ path, commonDir, branch }: Worktree, keepsBranch: boolean): Promise<void> {
    const git = await this.#git.at({ cwd: commonDir, variables: { GIT_DIR: commonDir } }).withoutFilters();
    await git.bytes(['worktree', 'remove', '--force', path]);
    this.#pool.forget(path);
    if (!keepsBranch) await git.bytes(['branch', '-D', branch]).catch(() => {}); // Renamed, or checked out elsewhere.
  }

  #inside({ path }: Worktree): Promise<Git> {
    return gitInRepository(this.#git, path).withoutFilters();
  }

  #recordFile(path: string): string {
    return join(this.#records, `${basename(path)}.json`);
  }

  #save({ path, ...record }: Worktree): Promise<void> {
    return writeRecord(this.#recordFile(path), record);
  }

  #find(cwd: string): Worktree | undefined {
    const { worktrees } = this.#home;
    const [name] = relative(worktrees, cwd).split(sep);
    if (!name || !isWithin(worktrees, cwd)) return undefined;
    const path = join(worktrees, name);
    refuseNewerFile(this.#recordFile(path));
    const data = readRecord(this.#recordFile(path), recordSchema);
    return data && { ...data, path };
  }

  #get(cwd: string): Worktree {
    const worktree = this.#find(cwd);
    if (worktree) return worktree;
    throw new PierError({ code: 'not_found', message: `${cwd} is not a worktree of Pier’s.`, hint: 'Use git on it.' });
  }
}
