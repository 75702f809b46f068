import { z } from 'zod';
import { type Finding, fixSchema } from '../doctor.ts';
import { nameSchema } from '../name.ts';
import { modelSchema } from '../profile.ts';
import { method } from './method.ts';

export const doctorMethods = {
  /** Checks one model of a gateway, one profile, or with neither everything. `fix` applies the fixes that it finds. */
  'doctor.run': method<Finding[], Finding>()(
    'anyone',
    z.object({ model: modelSchema, profile: nameSchema, fix: z.boolean() }).partial(),
  ),
  'doctor.fix': method()('windows', fixSchema),
};
