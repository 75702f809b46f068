import { z } from 'zod';
import { nameSchema } from '../name.ts';
import { profileFields } from '../profile.ts';
import { type HostReport, remoteSchema } from '../remote.ts';
import { method } from './method.ts';

export const remoteMethods = {
  /** Connects as the profile would with these fields, which need not be saved, and starts no pi. */
  'remotes.check': method<HostReport>()(
    'windows',
    z.object({ name: nameSchema, ssh: remoteSchema, cwd: profileFields.cwd.optional() }),
  ),
};
