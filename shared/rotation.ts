import { z } from 'zod';

const count = z.int('must be a whole number').min(0);

/** When a named conversation gives way to a fresh one. A limit that is 0 or left out is off. */
export const rotationSchema = z.strictObject(
  { turns: count.optional(), tokens: count.optional(), hours: z.number().min(0).optional() },
  { error: ({ code }) => (code === 'unrecognized_keys' ? 'may hold only turns, tokens and hours' : undefined) },
);

export type Rotation = z.output<typeof rotationSchema>;

/** A conversation's id, or any name for its subject. */
export const subjectSchema = z
  .string()
  .trim()
  .min(1)
  .max(300, 'must be at most 300 characters')
  .regex(/^\P{Cc}*$/u, 'must be one line of text')
  .normalize();
