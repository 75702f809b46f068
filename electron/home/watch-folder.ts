import { existsSync, type FSWatcher, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Gets the name of what changed, where the system tells it. */
type Listener = (name: string | null) => void;

/** Holds the folder's parent open, and not the folder. */
export function watchFromAbove(folder: string, onChange: Listener): FSWatcher {
  return watch(dirname(folder), { recursive: true }, (_event, path) => {
    if (path === null || dirname(path) === basename(folder)) onChange(path && basename(path));
  });
}

/** Windows refuses to move a folder while one inside it is open, and a profile's folder moves to be renamed or deleted. */
export function watchFolder(folder: string, onChange: Listener): FSWatcher {
  return process.platform === 'win32' && existsSync(join(dirname(folder), 'profile.toml')) && existsSync(folder)
    ? watchFromAbove(folder, onChange)
    : watch(folder, (_event, name) => onChange(name));
}
