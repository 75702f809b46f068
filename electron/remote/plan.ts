import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Install } from '../../shared/install.ts';
import type { Remote } from '../../shared/remote.ts';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import type { Core } from '../core.ts';
import { has } from '../installs/features.ts';
import { PI_FILES } from '../installs/pi-files.ts';
import type { Additions } from '../launch/additions.ts';
import { CONTEXT_FILES } from '../launch/context-revision.ts';
import { launchEnvironment } from '../launch/launch-environment.ts';
import type { Environment } from '../launch/login-environment.ts';
import { type LaunchInputs, type LaunchPlan, planLaunch } from '../launch/plan.ts';
import { isWithin } from '../platform/paths.ts';
import { wholeSkill } from '../platform/skill-folder.ts';
import { mayUseLogins } from '../profiles/models.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { type Parcel, packParcel, pathInParcel } from './parcels.ts';
import { STAND_INS } from './protocol.ts';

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

export interface RemotePlan extends Reach {
  parcel?: Parcel;
  passed: string[];
  usesLogins: boolean;
}

/** These describe this machine, and a proxy's address may hold a password. */
const LOCAL_SETTINGS = ['shellPath', 'shellCommandPrefix', 'npmCommand', 'httpProxy'];

type Parts = Pick<Core, 'home' | 'gateways' | 'secrets' | 'resources' | 'environment' | 'installs'>;

/** The default install may be one that cannot be sent. */
export async function installFor({ installs }: Pick<Core, 'installs'>, { ssh, pi }: Profile): Promise<Install> {
  return ssh && !pi && installs.find(pi)?.source === 'found' ? installs.builtIn : installs.resolve(pi);
}

function filesOf({ home, resources, installs }: Parts, { version, source }: Install): Reach['piFiles'] {
  if (version === installs.builtIn.version) return { root: resources.libraries, parts: PI_FILES };
  return source === 'managed' ? { root: join(home.installs, version), parts: ['node_modules'] } : undefined;
}

/** A folder that is not a host's is an errand's, and the host makes an empty one in its place. */
export async function reachOf(parts: Parts, profile: Profile, remote: Remote, cwd: string): Promise<Reach> {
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

/** A home folder is no skill. */
function shippedFor(path: string): string {
  return isWithin(wholeSkill(path), realpathSync.native(homedir())) ? path : wholeSkill(path);
}

/** Packs the files that a launch names, and names them as the host will have them. */
async function ship(additions: Additions, agentDir: string): Promise<{ additions: Additions; parcel?: Parcel }> {
  const prose: string[] = [];
  const code: string[] = [];
  const into =
    (roots: string[]) =>
    (written: string): string[] => {
      const [, off = '', path = ''] = /^(-?)(.*)$/s.exec(written) ?? [];
      if (!existsSync(path)) return [];
      const real = realpathSync.native(path);
      if (!off) roots.push(real);
      return [off + STAND_INS.files + pathInParcel(real)];
    };
  // The rest of an agent dir may hold an extension's keys.
  const links = [...CONTEXT_FILES, 'skills', 'prompts'].flatMap((name) =>
    into(prose)(additions.links[name] ?? join(agentDir, name)).map((target) => [name, target]),
  );
  const settings = Object.fromEntries(
    Object.entries(additions.settings).filter(([name]) => !LOCAL_SETTINGS.includes(name)),
  );
  const shipped = {
    extensions: additions.extensions.flatMap(into(code)),
    skills: additions.skills.flatMap(into(prose)),
    prompts: additions.prompts.flatMap(into(prose)),
    basePrompt: additions.basePrompt && into(prose)(additions.basePrompt)[0],
    appendedPrompts: additions.appendedPrompts.flatMap(into(prose)),
  };
  return {
    additions: { ...shipped, themes: [], settings, links: Object.fromEntries(links) },
    parcel: await packParcel(prose.map(shippedFor), code),
  };
}

/** The ordinary plan, in a host's terms. Making it asks the host nothing. */
export async function planRemoteLaunch(parts: Parts, inputs: LaunchInputs, remote: Remote): Promise<LaunchPlan> {
  const { profile, install, cwd } = inputs;
  const usesLogins = mayUseLogins(parts.gateways, profile) && has(install, 'sharedLogins');
  const { additions, parcel } = await ship(inputs.additions, inputs.agentDir);
  const { agentDir, sessionDir, broker: brokerOrigin } = STAND_INS;
  const plan = planLaunch({ ...inputs, additions, agentDir, sessionDir, brokerOrigin });
  const { ELECTRON_RUN_AS_NODE: _forElectron, ...env } = plan.env;
  const reach = await reachOf(parts, profile, remote, cwd);
  return { ...plan, env, program: ['pi'], remote: { ...reach, parcel, usesLogins, passed: profile.pass_env } };
}

/** Gives a launch a file of Pier's own that a variable names. */
export function withFile(plan: LaunchPlan, variable: string, path: string): Pick<LaunchPlan, 'env' | 'files'> {
  if (!plan.remote) return { env: { ...plan.env, [variable]: path }, files: plan.files };
  return {
    env: { ...plan.env, [variable]: `${plan.agentDir}/${variable}` },
    files: { ...plan.files, [variable]: readFileSync(path, 'utf8') },
  };
}
