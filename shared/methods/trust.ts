import { z } from 'zod';
import { nameSchema } from '../name.ts';
import { type Review, TRUST_DECISIONS, type UnagreedHeader } from '../trust.ts';
import { method } from './method.ts';

const scope = z.object({ profile: nameSchema, cwd: z.string().optional() });

export const trustMethods = {
  /** What waits for a decision. `again` adds a folder that was declined, and `always` one that is trusted too. */
  'trust.pending': method<Review[]>()(
    'anyone',
    scope.extend({ again: z.boolean().optional(), always: z.boolean().optional() }),
  ),
  'trust.decide': method()(
    'anyone',
    scope.extend({ id: z.string(), digest: z.string().optional(), decision: z.enum(TRUST_DECISIONS) }),
  ),
  'trust.forget': method()('anyone', z.object({ id: z.string() })),

  /** The headers of a profile's MCP servers that would send a variable to an origin that the user has not agreed to. */
  'trust.unagreedHeaders': method<UnagreedHeader[]>()('windows', z.object({ profile: nameSchema })),
  'trust.allowHeader': method()(
    'windows',
    z.object({
      profile: nameSchema,
      header: z.object({ server: z.string(), name: z.string(), variables: z.array(z.string()), origin: z.string() }),
    }),
  ),
};
