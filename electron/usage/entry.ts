import { z } from 'zod';

const amount = z.number().nonnegative();

/** One line of the ledger. It holds no text of the conversation. */
export const entrySchema = z.object({
  /** When the request ended, in milliseconds since the epoch. */
  at: amount,
  conversation: z.string(),
  profile: z.string(),
  /** `gateway/id`, or empty for what a tool reports. */
  model: z.string(),
  /** `reply`, `summary`, `tool` or `other`. */
  kind: z.string(),
  outcome: z.enum(['completed', 'failed', 'stopped']),
  input: amount,
  output: amount,
  cacheRead: amount,
  cacheWrite: amount,
  /** In US dollars, or `null` if the model had no known price. */
  cost: amount.nullable(),
  firstTokenMs: amount.optional(),
  /** From the first token to the last. */
  streamingMs: amount.optional(),
});

export type Entry = z.output<typeof entrySchema>;

/** A line that gives all that a profile has used until then to its new name. */
export const renamingSchema = z.object({ at: amount, profile: z.string(), renamedTo: z.string() });

export type Renaming = z.output<typeof renamingSchema>;
