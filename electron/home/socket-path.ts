import { lstatSync } from 'node:fs';
import { PierError } from '../../shared/problem.ts';
import { type Home, makePrivateFolder } from './home.ts';

/**
 * Short, because long socket paths get cut, and the same under any TMPDIR or XDG_RUNTIME_DIR, so that a desktop, an
 * SSH session and cron all reach one app. Keys travel over it, so a folder that others could have planted is refused.
 */
export function socketPath(home: Home): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\pier-${home.id}`;
  const folder = `/tmp/pier-${process.getuid?.()}`;
  makePrivateFolder(folder);
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0)
    return `${folder}/${home.id}.sock`;
  throw new PierError({
    code: 'forbidden',
    message: `${folder} is not private to you.`,
    hint: 'Remove it, and Pier will make it again.',
  });
}
