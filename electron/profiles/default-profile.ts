import { PierError } from '../../shared/problem.ts';
import type { ProfileDraft, ProfileView } from '../../shared/profile.ts';
import { TOUR } from '../../shared/tour.ts';
import type { SettingsFile } from '../home/preferences.ts';
import type { ProfileStore } from './profile-store.ts';

/** For a prompt that names no profile. A guess could send it to the wrong gateway, so broken settings are an error. */
export function defaultProfile(settings: SettingsFile, profiles: ProfileStore): string {
  const { value, problem } = settings.read();
  if (problem) throw new PierError(problem);
  return profiles.preferred(value.profile);
}

/** The first profile becomes the default, and no later one displaces it by sorting before it. */
export async function addProfile(
  settings: SettingsFile,
  profiles: ProfileStore,
  draft: ProfileDraft,
): Promise<ProfileView> {
  const { value, problem } = settings.read();
  const current = profiles.preferred(value.profile);
  const added = await profiles.add(draft);
  const profile = current === TOUR ? added.name : current;
  if (!problem && profile !== value.profile) await settings.update(() => ({ profile }));
  return added;
}
