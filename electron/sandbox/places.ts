// Which paths a sandboxed launch may write to, and which it may not see.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import type { Sandbox } from '../../shared/sandbox.ts';
import { findRoot } from '../changes/repository.ts';
import { BROKER_VARIABLE } from '../companion/protocol.ts';
import { temporaryFolder } from '../history/folders.ts';
import type { Home } from '../home/home.ts';
import { socketPath } from '../home/socket-path.ts';
import type { Environment } from '../launch/login-environment.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import { expandTilde, isWithin } from '../platform/paths.ts';
import { real } from '../platform/real-path.ts';
import type { Resources } from '../platform/resources.ts';
import { wholeSkill } from '../platform/skill-folder.ts';
import { configHome, credentialPlaces, userPiFolders } from '../secrets/credential-places.ts';
import { RUN_LATER, type SandboxLimits } from './limits.ts';

export interface Surroundings {
  home: Home;
  resources: Resources;
  login: Environment;
}

function piFolders({ home, login }: Surroundings): string[] {
  return userPiFolders(home, login).map((folder) => real(folder));
}

function secrets({ cwd }: LaunchPlan, surroundings: Surroundings): string[] {
  const { home, login } = surroundings;
  const piersData = [home.path, dirname(socketPath(home)), join(configHome(login), 'Pier')];
  return [...piersData, ...piFolders(surroundings), ...credentialPlaces(home, login, cwd)];
}

/** Skills, and pi's own docs and tools, lie among the data that is hidden. */
function openResources(plan: LaunchPlan, surroundings: Surroundings): string[] {
  const { home } = surroundings;
  const userPis = piFolders(surroundings);
  const holders = [home.profileFolder(plan.profile), home.bundles, ...userPis];
  const named = plan.resources.filter((path) => !isWithin(plan.cwd, path)).map((path) => real(wholeSkill(path)));
  const isHarmless = (path: string): boolean =>
    holders.some((holder) => holder !== path && isWithin(holder, path)) &&
    !isWithin(path, plan.agentDir) &&
    basename(path) !== 'auth.json';
  const inAgentDir = ['skills', 'bin'].map((name) => join(plan.agentDir, name));
  return [home.installs, home.packages, ...inAgentDir, ...named.filter(isHarmless)];
}

/** A worktree of Pier's keeps its commits in the repository that it came from. */
function worktreeOf(cwd: string, home: Home): { readable: string[]; stores: string[]; readOnly: string[] } {
  const none = { readable: [], stores: [], readOnly: [] };
  const root = isWithin(home.worktrees, cwd) && findRoot(cwd, home);
  if (!root || dirname(root) !== home.worktrees) return none;
  try {
    const own = real(readFileSync(join(root, '.git'), 'utf8').replace(/^gitdir: |\n$/g, ''), root);
    // The repository must name this worktree too, or a changed `.git` could open any other.
    if (real(readFileSync(join(own, 'gitdir'), 'utf8').trimEnd(), own) !== join(root, '.git')) return none;
    const common = dirname(dirname(own));
    return {
      readable: [root, common],
      stores: [own, ...['objects', 'refs', 'logs'].map((name) => join(common, name))],
      readOnly: ['commondir', 'gitdir', 'config.worktree'].map((name) => join(own, name)),
    };
  } catch {
    return none; // It is no longer a worktree.
  }
}

/** Writing there would reach the files that every shell and the desktop run when they start. */
function holdsHome(folder: string): boolean {
  return isWithin(folder, real(homedir()));
}

function refuseAmong(hidden: string[], folder: string, profile: string, home: Home): void {
  const isForWork = [home.scratch, home.errands].some((place) => place !== folder && isWithin(place, folder));
  const hider = hidden.find((path) => isWithin(path, folder) && !(isForWork && isWithin(path, home.path)));
  if (!hider) return;
  throw new PierError({
    code: 'forbidden',
    message: `The sandbox of “${profile}” cannot work in ${folder}, because it hides ${hider}.`,
    hint: 'Choose another folder.',
    place: { section: 'profiles', id: profile },
  });
}

export function limitsOf(plan: LaunchPlan, sandbox: Sandbox, surroundings: Surroundings): SandboxLimits {
  const { home, resources } = surroundings;
  const { cwd, env } = plan;
  const chosen = (paths: string[] = []): string[] => paths.map((path) => real(path, cwd));
  const written = [...new Set([cwd, ...(sandbox.write ?? []).map((path) => resolve(cwd, expandTilde(path)))])];
  const open = written.filter((folder) => !holdsHome(real(folder)));
  // One within another adds nothing, and a command could have swapped it for a link to anywhere.
  const folders = chosen(open.filter((folder) => !open.some((other) => other !== folder && isWithin(other, folder))));
  const worktree = worktreeOf(cwd, home);
  const [secret, hide] = [chosen(secrets(plan, surroundings)), chosen(sandbox.hide)];
  // The user may hide all that is around a folder.
  for (const folder of [cwd, ...folders])
    refuseAmong([...secret, ...hide.filter((path) => path === folder)], folder, plan.profile, home);
  // Where these are links, what they lead to is what runs.
  const linked = [...RUN_LATER.slice(1), '.git/hooks', '.git/config'].flatMap((name) =>
    real(name, cwd) === join(cwd, name) ? [] : [real(name, cwd)],
  );
  const modules = join(resources.libraries, 'node_modules');
  const piersCode = [dirname(resources.companion), modules, dirname(process.execPath)];
  const { port } = new URL(env[BROKER_VARIABLE] ?? '');
  return {
    folders,
    temp: real(join(temporaryFolder(home), '.sandbox', plan.profile)),
    gitStores: worktree.stores,
    readOnly: [...linked, ...worktree.readOnly, ...chosen(piersCode)],
    hidden: [...new Set([...secret, ...hide])],
    readable: [...openResources(plan, surroundings), ...worktree.readable, ...chosen(piersCode)],
    hosts: sandbox.hosts ?? [],
    deniedHosts: [`127.0.0.1:${port}`, `localhost:${port}`],
  };
}
