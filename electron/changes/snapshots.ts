import { join, relative, sep } from 'node:path';
import { writeText } from '../home/files.ts';
import { Serial } from '../platform/async.ts';
import { flatMapInSlices, forEachInSlices } from '../platform/breathe.ts';
import { isWithin } from '../platform/paths.ts';
import { type Git, parentsOf, type RawPath } from './git.ts';
import { ObjectStore } from './object-store.ts';
import { gitInRepository, type Repository } from './repository.ts';
import { sift } from './sift.ts';

export interface Snapshot {
  tree: string;
  /** What the repository tracks or does not ignore. The tree may also hold what has since become ignored. */
  listed: Set<RawPath>;
  /** What is listed and has no copy, each with a stamp that changes when it does. */
  unkept: Map<RawPath, string>;
  /** Of the files that not everyone may read, since git would forget that. */
  permissions: Map<RawPath, number>;
}

async function setOf(paths: RawPath[]): Promise<Set<RawPath>> {
  const set = new Set<RawPath>();
  await forEachInSlices(paths, (path) => set.add(path));
  return set;
}

/**
 * Snapshots of one working tree. The repository is asked only for names. The index and the new objects are Pier's own,
 * and the index spares reading a file again until it changes.
 */
export class Snapshots {
  readonly repository: Repository;
  readonly store: ObjectStore;
  readonly #inRepository: Git;
  /** Pier's own data, if the repository lies around it. */
  readonly #leftOut: string[];
  readonly #permissions = new Map<RawPath, number>();
  readonly #serial = new Serial();

  private constructor(git: Git, repository: Repository, path: string, pierHome: string) {
    const { root } = repository;
    this.repository = repository;
    this.store = new ObjectStore(git, path, root);
    this.#inRepository = gitInRepository(git, root);
    const own = relative(root, pierHome).replaceAll(sep, '/');
    this.#leftOut = isWithin(root, pierHome) ? [`:(exclude,literal)${own}`] : [];
  }

  static async create(git: Git, repository: Repository, path: string, pierHome: string): Promise<Snapshots> {
    await ObjectStore.create(git, path, repository.objectFormat);
    // What the repository already holds is borrowed, and not stored twice.
    await writeText(join(path, 'objects', 'info', 'alternates'), `${join(repository.commonDir, 'objects')}\n`);
    return new Snapshots(git, repository, path, pierHome);
  }

  /** Files, and folders with a slash, that the repository ignores now. */
  async ignored(): Promise<Set<RawPath>> {
    const paths = await this.#list('--others', '--ignored', '--directory');
    // A folder is also listed, along with its files, if it merely holds nothing but ignored ones.
    const holders = new Set(paths.flatMap(parentsOf));
    return new Set(paths.filter((path) => !holders.has(path.slice(0, -1)) || !path.endsWith('/')));
  }

  take(): Promise<Snapshot> {
    return this.#serial.run(() => this.#take());
  }

  #list(...flags: string[]): Promise<RawPath[]> {
    return this.#inRepository.fields(['ls-files', '-z', '--exclude-standard', ...flags, '--', ...this.#leftOut]);
  }

  async #take(): Promise<Snapshot> {
    const { git } = this.store;
    const [tracked, untracked, indexed, stale] = await Promise.all([
      this.#list('--cached'),
      this.#list('--others'),
      git.fields(['ls-files', '-z']).then(setOf),
      git.fields(['diff-files', '--name-only', '-z']),
    ]);
    const newAmong = (paths: RawPath[]): Promise<RawPath[]> =>
      flatMapInSlices(paths, (path) => (indexed.has(path) ? [] : [path]));
    const known = stale.concat(await newAmong(tracked));
    const { kept, unkept } = await sift(this.repository.root, known, await newAmong(untracked));

    const gone = stale.filter((path) => !kept.has(path));
    await this.#updateIndex(gone, '--force-remove');
    await this.#updateIndex([...kept.keys()], '--add', '--remove', '--replace');
    for (const [path, { mode }] of kept) {
      if (mode & 0o004) this.#permissions.delete(path);
      else this.#permissions.set(path, mode & 0o777);
    }
    const tree = await git.text(['write-tree']);
    return { tree, listed: await setOf(tracked.concat(untracked)), unkept, permissions: new Map(this.#permissions) };
  }

  async #updateIndex(paths: RawPath[], ...flags: string[]): Promise<void> {
    if (paths.length === 0) return;
    await this.store.git.bytes(['update-index', ...flags, '-z', '--stdin'], { input: `${paths.join('\0')}\0` });
  }
}
