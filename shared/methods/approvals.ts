import { z } from 'zod';
import { nameSchema } from '../name.ts';
import { method } from './method.ts';

export const approvalMethods = {
  'approvals.answer': method()(
    'anyone',
    z.object({ conversation: nameSchema, approval: z.string(), allow: z.boolean() }),
  ),
};
