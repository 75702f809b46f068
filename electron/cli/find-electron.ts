import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { PierError } from '../../shared/problem.ts';
import { readRuntime } from '../platform/electron-runtime.ts';
import { locateResources } from '../platform/resources.ts';

const VERSION = manifest.devDependencies.electron;

function cacheFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/** A package runs on its own Electron, a checkout has one from set-up, and a Pier from npm fetches one at first use. */
export function findElectron(root: string): string {
  if (process.versions.electron) return process.execPath;
  const { isCheckout, electronFetcher } = locateResources(root);
  // npm's own folder often belongs to root.
  const folder = isCheckout ? root : join(cacheFolder(), 'pier', `electron-${VERSION}`);
  if (!isCheckout && !readRuntime(folder))
    spawnSync(process.execPath, [electronFetcher, folder], { stdio: ['ignore', 2, 2] });

  const runtime = readRuntime(folder);
  if (runtime) return join(folder, runtime.executable);
  throw new PierError({
    code: 'not_found',
    message: `Pier runs on Electron ${VERSION}, which is not in ${folder}.`,
    hint: isCheckout
      ? 'Run `npm start` there.'
      : 'Run this again where npm and GitHub are in reach, or set ELECTRON_MIRROR to a mirror of Electron’s releases. ' +
        'Pier’s installers need neither.',
  });
}
