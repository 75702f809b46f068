import { homedir } from 'node:os';
import { join } from 'node:path';
import { locateTarget } from '../companion/target.ts';
import type { Home } from '../home/home.ts';
import type { Environment } from '../launch/login-environment.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { UserPi } from '../user-pi/user-pi.ts';
import { allowedTools, ownGateways } from './allowed.ts';
import type { GuardLimits } from './limits.ts';

/** A guarded profile as it is launched. With no model at all, pi is about to choose one among all the gateways. */
export function confine(profile: Profile, model: string): Profile {
  if (!profile.guard) return profile;
  const gateways = model ? ownGateways({ ...profile, model: profile.model || model }) : profile.gateways;
  return { ...profile, follow_pi: false, gateways };
}

interface Site {
  home: Home;
  cwd: string;
  skills: string[];
  login: Environment;
}

export function guardLimits(profile: Profile, { home, cwd, skills, login }: Site): GuardLimits | undefined {
  const { name, guard } = profile;
  if (!guard) return undefined;
  const real = (paths: string[]): string[] => paths.map((path) => locateTarget(path, cwd).path);
  const credentials = [home.logins, join(new UserPi(login, home.path).folder, 'auth.json'), join(homedir(), '.ssh')];
  return {
    tools: allowedTools(profile),
    roots: real(guard.roots),
    endings: guard.endings,
    skills: real(skills),
    closed: real([...credentials, home.agentDir(name), home.sessions(name)]),
    pierHome: home.path,
    scratch: home.scratch,
    profileFolder: locateTarget(home.profileFolder(name), cwd).path,
  };
}
