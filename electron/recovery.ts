import { existsSync, rmSync, statSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Foundation } from './core.ts';
import { keychainAccountsIn } from './gateways/secret-sites.ts';
import { mendHeader } from './history/mend.ts';
import { listFolder, readText, writeText } from './home/files.ts';
import { isHalfWritten } from './platform/replace-file.ts';
import { accountsIn } from './profiles/entries.ts';
import { scratchFolderOf } from './remote/folders.ts';
import { deleteUnusedKeys, finishDeletingKeys } from './secrets/unused-keys.ts';

type Parts = Pick<Foundation, 'home' | 'log' | 'keychain' | 'profiles'>;

/** Is there while Pier runs, so a start that finds it follows a kill or a power cut. */
const RUNNING = '.running';

/** Does at a start what the last Pier would have done, had it been allowed to quit. */
export class Recovery {
  readonly #parts: Parts;
  readonly #done: Promise<unknown>;

  /** Must be made before any call is served, and after unfinished imports have been taken back. */
  constructor(parts: Parts) {
    this.#parts = parts;
    const works = [finishDeletingKeys(parts), existsSync(this.#sign) ? this.#recover() : writeText(this.#sign, '')];
    this.#done = Promise.all(works.map((work) => work.catch(parts.log)));
  }

  async close(): Promise<void> {
    await this.#done;
    rmSync(this.#sign, { force: true });
  }

  get #sign(): string {
    return join(this.#parts.home.path, RUNNING);
  }

  async #recover(): Promise<void> {
    const { home, log, profiles } = this.#parts;
    const sessions = profiles.names().map((profile) => ({ profile, names: listFolder(home.sessions(profile)) }));
    await Promise.all([this.#emptyTrash(), this.#removeHalfWritten(home.path)].map((work) => work.catch(log)));
    for (const { profile, names } of sessions) {
      for (const name of names.filter((file) => file.endsWith('.jsonl')))
        await mendHeader(join(home.sessions(profile), name), scratchFolderOf(home, profiles.view(profile))).catch(log);
    }
  }

  /** The keys' removal is queued before this first waits, so it cannot take one that is saved later. */
  async #emptyTrash(): Promise<void> {
    const { home } = this.#parts;
    const held = listFolder(home.trash).map((name) => join(home.trash, name));
    if (held.length === 0) return;
    await deleteUnusedKeys(this.#parts, held.flatMap(accountsHeldIn));
    for (const path of held) await rm(path, { recursive: true, force: true });
  }

  async #removeHalfWritten(folder: string): Promise<void> {
    const { chromium, scratch, installs, packages, trash, errands } = this.#parts.home;
    if ([chromium, scratch, installs, packages, trash, errands].includes(folder)) return;
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []); // Deleted meanwhile.
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) await this.#removeHalfWritten(path);
      else if (isHalfWritten(entry.name)) await rm(path, { force: true });
    }
  }
}

/** Only a profile's folder and a gateway's file have keys. A conversation may merely speak of one. */
function accountsHeldIn(path: string): string[] {
  if (statSync(path).isDirectory()) return accountsIn(readText(join(path, 'profile.toml')) ?? '');
  return path.endsWith('.json') ? keychainAccountsIn(readText(path) ?? '') : [];
}
