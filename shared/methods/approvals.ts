import { z } from 'zod';
import { nameSchema } from '../name.ts';
import { method } from './method.ts';

export const approvalMethods = {
  'approvals.answer': method()(
    'anyone',
    z.object({
      conversation: nameSchema,
      approval: z.string(),
      allow: z.boolean(),
      keep: z.enum(['conversation', 'profile']).optional(),
      offer: z.int().nonnegative().optional(),
      reason: z.string().max(100_000, 'is longer than 100,000 characters').optional(),
    }),
  ),
};
