import { z } from 'zod';
import type { BudgetStanding } from '../budget.ts';
import { method } from './method.ts';

export const budgetMethods = {
  /** Every profile's, whether or not it has a limit. */
  'budgets.standings': method<BudgetStanding[]>()('anyone', z.object({})),
};
