import { type Home, makePrivateFolder } from '../home/home.ts';
import type { Environment } from '../launch/login-environment.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import { fromHome, isWithin } from '../platform/paths.ts';
import { real } from '../platform/real-path.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { credentialPlaces } from '../secrets/credential-places.ts';
import { allowedTools, ownGateways } from './allowed.ts';
import { describeReach, type GuardLimits } from './limits.ts';

/** Where its roots start, wherever a conversation does, so that no caller can widen what Verify showed. */
export function ownFolder({ name, cwd }: Profile, home: Home): string {
  return fromHome(cwd ?? home.scratchFolder(name));
}

/** For a command at a terminal. A guarded profile that names no folder has its scratch folder, and not the caller's. */
export function startingFolder(profile: Profile, home: Home, callers: string): string {
  if (profile.cwd || !profile.guard) return profile.cwd ?? callers;
  makePrivateFolder(ownFolder(profile, home));
  return ownFolder(profile, home);
}

/** A guarded profile as it is launched. With no model at all, pi is about to choose one among all the gateways. */
export function confine(profile: Profile, model: string): Profile {
  if (!profile.guard) return profile;
  const gateways = model ? ownGateways({ ...profile, model: profile.model || model }) : profile.gateways;
  return { ...profile, follow_pi: false, gateways };
}

interface Site {
  home: Home;
  skills: string[];
  login: Environment;
}

export function guardLimits(profile: Profile, { home, skills, login }: Site): GuardLimits | undefined {
  const { name, guard } = profile;
  if (!guard) return undefined;
  const own = real(ownFolder(profile, home));
  const locate = (paths: string[]): string[] => paths.map((path) => real(path, own));
  return {
    tools: allowedTools(profile),
    folder: own,
    roots: locate(guard.roots),
    endings: guard.endings,
    skills: locate(skills),
    closed: locate([...credentialPlaces(home, login, own), home.agentDir(name), home.sessions(name)]),
    pierHome: home.path,
    scratch: home.scratch,
    profileFolder: real(home.profileFolder(name)),
  };
}

export function guardNotices({ guard, cwd }: LaunchPlan): string[] {
  if (!guard || [guard.folder, ...guard.roots].some((folder) => isWithin(folder, cwd))) return [];
  return [`This guarded profile cannot read ${cwd}. It ${describeReach(guard.roots)}.`];
}
