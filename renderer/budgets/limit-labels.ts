import type { LimitName } from '../../shared/budget.ts';

export const LIMIT_LABELS: Record<LimitName, string> = {
  daily_cost: 'Dollars a day',
  daily_tokens: 'Tokens a day',
  run_cost: 'Dollars a run',
  run_tokens: 'Tokens a run',
};
