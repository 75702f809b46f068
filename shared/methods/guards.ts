import { z } from 'zod';
import type { Conformance, Deployment, DryRun, Verification } from '../conformance.ts';
import { nameSchema } from '../name.ts';
import { method, nothing } from './method.ts';

const named = z.object({ name: nameSchema });
/** With no workspace, the profile's own folder. */
const sited = named.extend({ workspace: z.string().min(1).optional() });

export const guardMethods = {
  /** Starts nothing and writes nothing. */
  'guards.dryRun': method<DryRun>()('anyone', sited),
  /** Returns what the workspace held before. */
  'guards.deploy': method<Deployment>()('anyone', sited.extend({ replace: z.boolean().default(false) })),
  'guards.withdraw': method()('anyone', sited),
  'guards.verify': method<Verification>()('anyone', named),
  /** What Verify last saw of each profile. */
  'guards.conformance': method<Conformance[]>()('anyone', nothing),
};
