import { z } from 'zod';
import { counted } from './text.ts';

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

export type LimitName = keyof Budget;

export interface Spending {
  cost: number;
  tokens: number;
}

export const NO_SPENDING: Spending = { cost: 0, tokens: 0 };

/** The share of a limit at which Pier warns. */
export const NEAR = 0.8;

export const LIMITS = [
  { name: 'daily_cost', span: 'daily', measure: 'cost' },
  { name: 'daily_tokens', span: 'daily', measure: 'tokens' },
  { name: 'run_cost', span: 'run', measure: 'cost' },
  { name: 'run_tokens', span: 'run', measure: 'tokens' },
] as const;

/** A sum of prices is a hair off in floating point. */
export function hasReached(used: number, limit: number): boolean {
  return used >= limit * (1 - 1e-9);
}

export function setsLimit(budget: Budget | undefined): boolean {
  return LIMITS.some(({ name }) => budget?.[name] !== undefined);
}

export function describeAmount(measure: keyof Spending, amount: number): string {
  if (measure === 'tokens') return counted(amount, 'token');
  const digits = amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString('en', { style: 'currency', currency: 'USD', ...digits });
}

export function explainUnpriced(models: string[]): string {
  const names = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(models);
  return `A cost limit cannot count ${names}, for lack of prices. Enter them under Gateways, or limit tokens.`;
}

/** Where a profile stands today. */
export interface BudgetStanding {
  profile: string;
  budget: Budget;
  today: Spending;
  /** Of its model and its fallbacks. */
  unpriced: string[];
}
