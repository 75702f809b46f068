import type { profileMethods } from '../../shared/methods/profiles.ts';
import type { Core } from '../core.ts';
import { addProfile } from '../profiles/default-profile.ts';
import type { Handlers } from './connection.ts';

export function profileHandlers({ settings, profiles, quick }: Core): Pick<Handlers, keyof typeof profileMethods> {
  return {
    'profiles.add': async (draft) => {
      const profile = await addProfile(settings, profiles, draft);
      quick.leaveTour();
      return profile;
    },
    'profiles.edit': (draft) => profiles.edit(draft),
  };
}
