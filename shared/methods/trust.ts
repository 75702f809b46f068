import { z } from 'zod';
import { nameSchema } from '../name.ts';
import { type Review, TRUST_DECISIONS } from '../trust.ts';
import { method } from './method.ts';

const scope = z.object({ profile: nameSchema, cwd: z.string().optional() });

export const trustMethods = {
  /** What waits for a decision. `again` adds a folder that was declined. */
  'trust.pending': method<Review[]>()('anyone', scope.extend({ again: z.boolean().optional() })),
  'trust.decide': method()(
    'anyone',
    scope.extend({ id: z.string(), digest: z.string().optional(), decision: z.enum(TRUST_DECISIONS) }),
  ),
  'trust.forget': method()('anyone', z.object({ id: z.string() })),
};
