import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { moveSync } from '../platform/move.ts';
import { listFolder } from './files.ts';
import { type Home, makePrivateFolder } from './home.ts';

interface Deletion {
  /** Missing for a part of a file. */
  path?: string;
  /** Files that go and come back with it, if they exist. */
  companions?: string[];
  /** Where it waits, if it must stay out of Pier's data. Whoever names this folder also clears it. */
  holder?: string;
  /** Tells whoever lists the path that it is back, or puts the part back. */
  onRestored(): void | Promise<void>;
  /** Removes what belonged to it outside its files, such as keys. */
  onPurged?(): Promise<void>;
}

/** What a file or folder is still known by in the trash, where its name is not chosen until it is put there. */
export const inodeOf = (path: string): string => String(lstatSync(path, { bigint: true }).ino);

/** For a start that follows a kill, when no token is left. */
export function takeFromTrash(home: Home, inode: string, path: string): void {
  const held = listFolder(home.trash).map((name) => join(home.trash, name));
  const found = held.find((candidate) => inodeOf(candidate) === inode);
  if (found && !existsSync(path)) moveSync(found, path);
}

/** Holds what the user deleted until Pier quits, so that the deletion can be undone. */
export class Trash {
  readonly #folder: string;
  readonly #deletions = new Map<string, Deletion & { moves: { path: string; held: string }[] }>();

  constructor(home: Home) {
    this.#folder = home.trash;
  }

  /** Returns the token that undoes it. */
  put(deletion: Deletion): string {
    const token = randomUUID();
    const { path, companions = [], holder = this.#folder } = deletion;
    const moves = [...(path ? [path] : []), ...companions.filter(existsSync)].map((path, index) => ({
      path,
      held: join(holder, `${token}.${index}${extname(path)}`),
    }));
    makePrivateFolder(holder);
    for (const { path, held } of moves) moveSync(path, held);
    this.#deletions.set(token, { ...deletion, moves });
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
    // Companions first, so that a kill cannot bring it back without them.
    for (const { path, held } of deletion.moves.toReversed()) {
      makePrivateFolder(dirname(path));
      moveSync(held, path);
    }
    // Taken out first, so that a second click does not undo it twice.
    this.#deletions.delete(token);
    try {
      await deletion.onRestored();
    } catch (error) {
      this.#deletions.set(token, deletion);
      throw error;
    }
  }

  async empty(): Promise<void> {
    for (const { onPurged } of this.#deletions.values()) await onPurged?.();
    this.#deletions.clear();
    for (const name of listFolder(this.#folder)) await rm(join(this.#folder, name), { recursive: true, force: true });
  }
}
