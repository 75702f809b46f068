// What Pier and the companion say to each other about budgets.
import type { Usage } from '@earendil-works/pi-ai';
import type { Problem } from '../../shared/problem.ts';

/** Set in a pi whose requests are limited, and so in its sub-agents. */
export const BUDGET_VARIABLE = 'PIER_BUDGET';
/** Sets it in a pi that is already running. */
export const BUDGET_COMMAND = 'pier-budget';
export const HELLO_PATH = '/budget/hello';
export const ALLOWANCE_PATH = '/budget/allowance';
export const SPENT_PATH = '/budget/spent';

/** `opening` is before a prompt's first request, `going` before any other, and `over` after the last. */
export type Stage = 'opening' | 'going' | 'over';

export interface Allowance {
  warnings: string[];
  refusal?: Problem;
}

export interface Spent {
  kind: 'reply' | 'summary' | 'tool';
  model: string;
  outcome: 'completed' | 'failed' | 'stopped';
  usage: Partial<Usage>;
}
