import type { BudgetStanding } from '../budget.ts';
import { method, nothing } from './method.ts';

export const budgetMethods = {
  /** Every profile's, whether or not it has a limit. */
  'budgets.standings': method<BudgetStanding[]>()('anyone', nothing),
};
