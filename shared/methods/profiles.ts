import { type ProfileView, profileDraftSchema } from '../profile.ts';
import { method } from './method.ts';

export const profileMethods = {
  'profiles.add': method<ProfileView>()('anyone', profileDraftSchema),
  'profiles.edit': method<ProfileView>()('windows', profileDraftSchema),
};
