import { z } from 'zod';
import { nameSchema } from '../name.ts';
import type { ProposalView } from '../receipts.ts';
import { method } from './method.ts';

const proposal = z.object({ id: z.uuid('must be a proposal’s id') });

export const proposalMethods = {
  /** Returns the token that undoes it. */
  'httpTools.remove': method<string>()('windows', z.object({ profile: nameSchema, tool: z.string() })),

  /** Those that wait for the user, newest first. */
  'proposals.list': method<ProposalView[]>()('anyone', z.object({ profile: nameSchema.optional() })),
  'proposals.read': method<ProposalView>()('anyone', proposal),
  'proposals.follow': method<void, ProposalView>()('windows', proposal),
  /** Open to windows, and to the client whose turn made the proposal. One that is decided already stays as it is. */
  'proposals.decide': method<ProposalView>()('anyone', proposal.extend({ digest: z.string(), apply: z.boolean() })),
};
