import { randomUUID } from 'node:crypto';
import { existsSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { listFolder } from './files.ts';
import { type Home, makePrivateFolder } from './home.ts';

interface Deletion {
  /** Missing for a part of a file. */
  path?: string;
  /** Tells whoever lists the path that it is back, or puts the part back. */
  onRestored(): void | Promise<void>;
  /** Removes what belonged to it outside its files, such as keys. */
  onPurged?(): Promise<void>;
}

/** Holds what the user deleted until Pier quits, so that the deletion can be undone. */
export class Trash {
  readonly #folder: string;
  readonly #deletions = new Map<string, Deletion>();

  constructor(home: Home) {
    this.#folder = home.trash;
  }

  /** Returns the token that undoes it. */
  put(deletion: Deletion): string {
    const token = randomUUID();
    makePrivateFolder(this.#folder);
    if (deletion.path) renameSync(deletion.path, join(this.#folder, token));
    this.#deletions.set(token, deletion);
    return token;
  }

  async restore(token: string): Promise<void> {
    const deletion = this.#deletions.get(token);
    if (!deletion) return;
    if (deletion.path && existsSync(deletion.path)) {
      throw new PierError({
        code: 'conflict',
        message: `Something new has taken its place at ${deletion.path}.`,
        hint: 'Delete or rename that first, and then undo again.',
      });
    }
    if (deletion.path) {
      makePrivateFolder(dirname(deletion.path));
      renameSync(join(this.#folder, token), deletion.path);
    }
    await deletion.onRestored();
    this.#deletions.delete(token);
  }

  /** Also takes what a Pier that was killed left behind. */
  async empty(): Promise<void> {
    for (const { onPurged } of this.#deletions.values()) await onPurged?.();
    this.#deletions.clear();
    for (const name of listFolder(this.#folder)) await rm(join(this.#folder, name), { recursive: true, force: true });
  }
}
