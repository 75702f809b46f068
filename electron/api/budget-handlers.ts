import type { budgetMethods } from '../../shared/methods/budgets.ts';
import type { Core } from '../core.ts';
import type { Handlers } from './connection.ts';

export function budgetHandlers({ budgets }: Core): Pick<Handlers, keyof typeof budgetMethods> {
  return { 'budgets.standings': () => budgets.standings() };
}
