import { delimiter, isAbsolute, join } from 'node:path';
import { type Home, makePrivateFolder } from '../home/home.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import type { Shell } from '../launch/settings-json.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import { expandTilde, isWithin } from '../platform/paths.ts';
import { real } from '../platform/real-path.ts';
import type { Resources } from '../platform/resources.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { findPrograms, requireSupportedSystem, requireWorking } from './availability.ts';
import { writableIn } from './limits.ts';
import { limitsOf } from './places.ts';
import { SANDBOX_VARIABLE, type SandboxSetup } from './protocol.ts';

interface Parts {
  home: Home;
  resources: Resources;
  environment: UserEnvironment;
  mark: string;
}

export async function withSandbox(plan: LaunchPlan, profile: Profile, shell: Shell, parts: Parts): Promise<LaunchPlan> {
  if (!profile.sandbox) return plan;
  const { home, resources, environment, mark } = parts;
  requireSupportedSystem(profile.name);
  const limits = limitsOf(plan, profile.sandbox, { home, resources, login: await environment.read() });
  makePrivateFolder(limits.temp);

  // pi itself is not sandboxed, so it must run no `rg` or `git` that a command could have written.
  const isSafe = (folder: string): boolean =>
    isAbsolute(folder) &&
    (!writableIn(limits).some((open) => isWithin(open, real(folder))) ||
      limits.readOnly.some((kept) => isWithin(kept, real(folder))));
  const path = plan.env.PATH ?? '';
  const env = { ...plan.env, PATH: path.split(delimiter).filter(isSafe).join(delimiter) };

  const programs = findPrograms(profile.name, env, resources);
  const setup: SandboxSetup = {
    limits,
    keeper: [process.execPath, resources.sandbox.keeper],
    programs,
    shell: {
      program: expandTilde(shell.program ?? programs.bash),
      prefix: shell.prefix,
      path: [join(plan.agentDir, 'bin'), path].join(delimiter),
    },
  };
  await requireWorking(profile.name, setup, env, mark);
  return {
    ...plan,
    sandbox: limits,
    env: { ...env, [SANDBOX_VARIABLE]: JSON.stringify(setup) },
  };
}

/** What a user would not expect of a launch's sandbox. */
export function sandboxNotices({ sandbox, cwd }: LaunchPlan): string[] {
  if (!sandbox || sandbox.folders.some((folder) => isWithin(folder, cwd))) return [];
  return [`In the sandbox ${cwd} is read-only, since all of your home is in it. To write, work in a project’s folder.`];
}
