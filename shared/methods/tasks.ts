import { z } from 'zod';
import { nameSchema } from '../name.ts';
import { modelSchema, secondsSchema } from '../profile.ts';
import { promptTextSchema } from '../prompt-schema.ts';
import { actionSchema, schemaTextSchema } from '../tasks.ts';
import { method } from './method.ts';

const terms = z.object({ profile: nameSchema, model: modelSchema.optional(), timeout: secondsSchema.optional() });

export const taskMethods = {
  'tasks.run': method<{ value: unknown }>()(
    'anyone',
    terms.extend({ prompt: promptTextSchema.regex(/\S/, 'is empty'), schema: schemaTextSchema }),
  ),
  'tasks.runAction': method<{ value: unknown }>()(
    'anyone',
    terms.extend({ action: z.string(), input: promptTextSchema }),
  ),
  /** Fails unless the action could be run, its schema included. */
  'tasks.checkAction': method()('windows', actionSchema),
};
