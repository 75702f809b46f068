import { PierError } from '../../shared/problem.ts';
import type { SettingsFile } from '../home/preferences.ts';
import type { ProfileStore } from './profile-store.ts';

/** For a prompt that names no profile. A guess could send it to the wrong gateway, so broken settings are an error. */
export function defaultProfile(settings: SettingsFile, profiles: ProfileStore): string {
  const { value, problem } = settings.read();
  if (problem) throw new PierError(problem);
  return profiles.preferred(value.profile);
}
