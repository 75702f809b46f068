import { z } from 'zod';

const cost = z.number().positive('must be more than 0').optional();
const tokens = z.int('must be a whole number').positive('must be more than 0').optional();

/** Costs are in dollars. A limit that is left out is off. */
export const budgetSchema = z.strictObject({
  run_cost: cost,
  run_tokens: tokens,
  daily_cost: cost,
  daily_tokens: tokens,
});

export type Budget = z.output<typeof budgetSchema>;
