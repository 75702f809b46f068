import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../launch/login-environment.ts';
import { expandTilde } from '../platform/paths.ts';
import { PI_PACKAGES } from './locate.ts';

/** Somewhere a pi may be. */
export interface Location {
  path: string;
  origin: string;
}

const isWindows = process.platform === 'win32';

function given(...paths: (string | undefined)[]): string[] {
  return paths.map((path) => expandTilde(path ?? '')).filter(isAbsolute);
}

function under(roots: string[], ...parts: string[]): string[] {
  return roots.map((root) => join(root, ...parts));
}

function childrenOf(folders: string[]): string[] {
  return folders.flatMap((folder) => {
    try {
      return readdirSync(folder).map((name) => join(folder, name));
    } catch {
      return []; // Most users have few of these tools.
    }
  });
}

function packagesIn(folders: string[]): string[] {
  return PI_PACKAGES.flatMap((name) => under(folders, 'node_modules', name));
}

/** Where `npm install --global` puts pi, for each prefix. */
function globalsOf(prefixes: string[]): string[] {
  return packagesIn(isWindows ? prefixes : under(prefixes, 'lib'));
}

function commandsIn(folders: string[]): string[] {
  return folders.flatMap((folder) => (isWindows ? ['pi.cmd', 'pi.exe'] : ['pi']).map((name) => join(folder, name)));
}

/**
 * Each tool's own folders come before the PATH, because they hold every Node version's pi and not only the active
 * one's, and because a path there stays the same across shells and upgrades, as a pin must.
 */
export function placesToLook(env: Environment): Location[] {
  const home = homedir();
  const data = given(env.XDG_DATA_HOME, '~/.local/share', env.APPDATA, env.LOCALAPPDATA, '~/Library');
  const fnm = [...given(env.FNM_DIR, '~/.fnm', '~/Library/Application Support/fnm'), ...under(data, 'fnm')];
  const nvm = [...given(env.NVM_DIR, '~/.nvm'), ...under(given(env.XDG_CONFIG_HOME, '~/.config'), 'nvm')];
  const volta = [...given(env.VOLTA_HOME, '~/.volta'), ...under(given(env.LOCALAPPDATA), 'Volta')];
  const brew = given(env.HOMEBREW_PREFIX, '/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew');
  const pnpm = [...given(env.PNPM_HOME), ...under(data, 'pnpm')];
  const mise = [...given(env.MISE_DATA_DIR), ...under(data, 'mise')];
  const npm = given(env.npm_config_prefix, env.NPM_CONFIG_PREFIX, '~/.npm-global', '~/.local', '/usr/local', '/usr');

  const byOrigin: Record<string, string[]> = {
    'pi’s installer': [
      ...given(env.PI_MANAGED_INSTALL_ROOT),
      ...under(given(env.PI_CODING_AGENT_DIR, join(home, '.pi', 'agent')), 'install'),
    ],
    nvm: globalsOf(childrenOf([...under(nvm, 'versions', 'node'), ...given(env.NVM_HOME)])),
    fnm: globalsOf(under(childrenOf(under(fnm, 'node-versions')), 'installation')),
    Volta: globalsOf(PI_PACKAGES.flatMap((name) => under(volta, 'tools', 'image', 'packages', name))),
    mise: globalsOf(childrenOf(under(mise, 'installs', 'node'))),
    asdf: globalsOf(childrenOf(under(given(env.ASDF_DATA_DIR, '~/.asdf'), 'installs', 'nodejs'))),
    Homebrew: globalsOf(under(brew, 'opt', 'pi-coding-agent', 'libexec')),
    Bun: packagesIn(under(given(env.BUN_INSTALL, '~/.bun'), 'install', 'global')),
    pnpm: [...commandsIn([...pnpm, ...under(pnpm, 'bin')]), ...packagesIn(childrenOf(under(pnpm, 'global')))],
    npm: globalsOf([...npm, ...given('/opt/homebrew'), ...under(given(env.APPDATA), 'npm')]),
    PATH: commandsIn(given(...(env.PATH ?? '').split(delimiter))),
  };
  return Object.entries(byOrigin).flatMap(([origin, paths]) => paths.map((path) => ({ path, origin })));
}
