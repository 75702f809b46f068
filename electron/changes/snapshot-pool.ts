import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { listFolder } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { identityOf } from '../platform/paths.ts';
import type { Git } from './git.ts';
import { readRepository } from './repository.ts';
import { Snapshots } from './snapshots.ts';

/** The snapshots of each working tree. They last for one run of Pier; what a turn needs for longer is copied out. */
export class SnapshotPool {
  readonly #home: Home;
  readonly #git: Git;
  readonly #folder: string;
  readonly #leftovers: string[];
  readonly #byRoot = new Map<string, { identity: string; snapshots: Promise<Snapshots> }>();

  constructor(home: Home, git: Git) {
    this.#home = home;
    this.#git = git;
    this.#folder = join(home.changes, '.snapshots');
    this.#leftovers = listFolder(this.#folder);
  }

  of(root: string): Promise<Snapshots> {
    const identity = identityOf(join(root, '.git')); // A new clone may lack what was borrowed from the old one.
    const known = this.#byRoot.get(root);
    if (known?.identity === identity) return known.snapshots;
    const snapshots = readRepository(this.#git, root).then((repository) =>
      Snapshots.create(this.#git, repository, join(this.#folder, randomUUID()), this.#home.path),
    );
    this.#byRoot.set(root, { identity, snapshots });
    snapshots.catch(() => this.forget(root));
    return snapshots;
  }

  /** After a failure, which an index that names a lost object would repeat. */
  forget(root: string): void {
    this.#byRoot.delete(root);
  }

  async clearLeftovers(): Promise<void> {
    for (const name of this.#leftovers) await rm(join(this.#folder, name), { recursive: true, force: true });
  }
}
