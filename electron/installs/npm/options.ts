import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import Config from '@npmcli/config';
import npm from '@npmcli/config/lib/definitions/index.js';
import type { Request } from './protocol.ts';

export type NpmOptions = Record<string, unknown>;

/** npm's global settings lie beside the user's Node, if they have one. */
function usersNode(): string | undefined {
  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  const folders = (process.env.PATH ?? '').split(delimiter);
  const node = folders.map((folder) => join(folder, name)).find(existsSync);
  return node && realpathSync(node);
}

/** The user's npm settings decide where packages come from, but not what is done with them. */
export async function readOptions({ scratch, variables }: Request): Promise<NpmOptions> {
  // As a global command, so that no project's .npmrc in a folder above is read.
  const argv = ['node', 'npm', '--global'];
  const config = new Config({ ...npm, npmPath: scratch, cwd: scratch, env: variables, argv, execPath: usersNode() });
  await config.load();
  const flat: NpmOptions = config.flat;
  return {
    ...flat,
    cache: join(scratch, 'cache'),
    // npm's own pauses would make a wrong address take over a minute to show.
    retry: { ...(flat.retry as object), minTimeout: 300, maxTimeout: 3000 },
    // Older npms allow both: a mirror may keep its tarballs elsewhere, and the user may name a git repository.
    allowRemote: config.isDefault('allow-remote') ? 'all' : flat.allowRemote,
    allowGit: config.isDefault('allow-git') ? 'root' : flat.allowGit,
    ignoreScripts: true,
    global: false,
    audit: false,
    save: false,
    dryRun: false,
    offline: false,
    force: false,
    packageLockOnly: false,
    omitLockfileRegistryResolved: true,
    engineStrict: false,
    installStrategy: 'hoisted',
    installLinks: true,
    omit: [],
  };
}
