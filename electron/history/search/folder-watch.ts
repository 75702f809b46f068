import { existsSync, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { watchFolder } from '../../home/watch-folder.ts';
import { coalesced } from '../../platform/async.ts';
import { identityOf } from '../../platform/paths.ts';

/** pi appends many lines in a turn. */
const SETTLE_MS = 500;

/** A folder that is replaced needs a new watch. */
const keyOf = (folder: string): string => `${identityOf(folder)} ${folder}`;

/** Names the session files that changed, so that one line in one of them does not cost a look at thousands. */
export class FolderWatch {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #changed = new Set<string | undefined>();
  readonly #onChange: (paths?: string[]) => void;
  readonly #report = coalesced(() => this.flush(), SETTLE_MS);

  /** `onChange` gets no paths when it was something other than a session file that changed. */
  constructor(onChange: (paths?: string[]) => void) {
    this.#onChange = onChange;
  }

  /** Reports now what was waiting to settle. */
  flush(): void {
    const paths = [...this.#changed];
    this.#changed.clear();
    if (paths.length > 0) this.#onChange(paths.every((path) => path !== undefined) ? paths : undefined);
  }

  follows(folder: string): boolean {
    return existsSync(folder) && this.#watchers.has(keyOf(folder));
  }

  follow(folders: string[]): void {
    const wanted = new Map(folders.filter(existsSync).map((folder) => [keyOf(folder), folder]));
    for (const [key, watcher] of this.#watchers) {
      if (!wanted.has(key) && this.#watchers.delete(key)) watcher.close();
    }
    for (const [key, folder] of wanted) {
      try {
        if (!this.#watchers.has(key)) this.#watchers.set(key, this.#watch(folder));
      } catch {
        // The system allows no more watches. Every search and listing then looks at the disk.
      }
    }
  }

  #watch(folder: string): FSWatcher {
    return watchFolder(folder, (name) => {
      if (name && /\.jsonl?\.\d+$/.test(name)) return; // On its way to being written atomically.
      this.#changed.add(name && /\.jsonl?$/.test(name) ? join(folder, name.replace(/\.json$/, '.jsonl')) : undefined);
      this.#report();
    }).on('error', () => {});
  }
}
