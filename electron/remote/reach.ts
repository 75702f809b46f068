import { join } from 'node:path';
import type { Install } from '../../shared/install.ts';
import type { Remote } from '../../shared/remote.ts';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import type { Core } from '../core.ts';
import { PI_FILES } from '../installs/pi-files.ts';
import { launchEnvironment } from '../launch/launch-environment.ts';
import type { Environment } from '../launch/login-environment.ts';
import type { Profile } from '../profiles/profile-file.ts';

/** How to get to a host, and what must be there. */
export interface Reach {
  profile: string;
  remote: Remote;
  /** Of ssh on this machine. It goes no further. */
  environment: Environment;
  /** The path of the program that runs there. */
  relay: string;
  folder?: string;
  piVersion: string;
  /** What that pi consists of, if it is one of Pier's own. */
  piFiles?: { root: string; parts: string[] };
  toolFolders: string[];
}

export type ReachParts = Pick<Core, 'home' | 'gateways' | 'secrets' | 'resources' | 'environment' | 'installs'>;

/** The default install may be one that cannot be sent. */
export async function installFor({ installs }: Pick<Core, 'installs'>, { ssh, pi }: Profile): Promise<Install> {
  return ssh && !pi && installs.find(pi)?.source === 'found' ? installs.builtIn : installs.resolve(pi);
}

function filesOf({ home, resources, installs }: ReachParts, { version, source }: Install): Reach['piFiles'] {
  if (version === installs.builtIn.version) return { root: resources.libraries, parts: PI_FILES };
  return source === 'managed' ? { root: join(home.installs, version), parts: ['node_modules'] } : undefined;
}

/** A folder that is not a host's is an errand's, and the host makes an empty one in its place. */
export async function reachOf(parts: ReachParts, profile: Profile, remote: Remote, cwd: string): Promise<Reach> {
  const { relay, tools: toolFolders } = parts.resources;
  const install = await installFor(parts, profile);
  const bare = { ...profile, ssh: undefined, env: {}, mcp: {} };
  const { environment } = await launchEnvironment(parts, bare, await parts.environment.read(), false);
  return {
    ...{ profile: profile.name, remote, environment, relay, toolFolders, piVersion: install.version },
    folder: splitRemoteFolder(cwd)?.path,
    piFiles: filesOf(parts, install),
  };
}
