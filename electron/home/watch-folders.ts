import type { FSWatcher } from 'node:fs';
import { coalesced } from '../platform/async.ts';
import { identityOf } from '../platform/paths.ts';
import { watchFolder } from './watch-folder.ts';

/** An editor's save is several events. */
const SETTLE_MS = 50;

/**
 * Tells of changes directly inside the listed folders, which are listed again after each. A recursive watch would
 * wake for every line of every conversation.
 */
export function watchFolders(list: () => string[], onChange: () => void): void {
  const watchers = new Map<string, FSWatcher>();
  const react = coalesced(() => {
    follow();
    onChange();
  }, SETTLE_MS);

  function follow(): void {
    const wanted = new Map(list().map((folder) => [`${identityOf(folder)} ${folder}`, folder]));
    for (const [key, watcher] of watchers) {
      if (!wanted.has(key) && watchers.delete(key)) watcher.close();
    }
    for (const [key, folder] of wanted) {
      try {
        if (!watchers.has(key)) watchers.set(key, watchFolder(folder, react).on('error', react));
      } catch {
        // It has gone, or the system allows no more watches. Every read looks at the disk anyway.
      }
    }
  }
  follow();
}
