import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Profile } from '../profiles/profile-file.ts';
import type { LaunchPlan } from './plan.ts';

/** What a launch leaves out that the user may expect it to have. */
export function launchNotices(profile: Profile, { cwd, env }: LaunchPlan): string[] {
  // In the user's home, .pi/ is pi's own data and not a project's.
  const isProject = cwd !== homedir() && existsSync(join(cwd, '.pi'));
  return [
    ...(isProject
      ? ['This folder has a .pi/ of its own. Pier does not load its settings, prompts or extensions.']
      : []),
    ...profile.pass_env
      .filter((name) => !(name in env))
      .map((name) => `${name} is not passed on: it was not set when Pier started, or it holds a gateway’s key.`),
  ];
}
