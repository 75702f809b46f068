import type { Budget } from '../../shared/budget.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Schedule } from '../../shared/schedule.ts';
import { dayIn } from '../../shared/schedule-template.ts';
import type { Run } from '../../shared/schedule-view.ts';
import { counted } from '../../shared/text.ts';
import type { State } from './state.ts';

export type Spending = Pick<Run, 'tokens' | 'cost'>;
export type RunBudget = Pick<Budget, 'run_cost' | 'run_tokens'>;

/** The day is that of the schedule's time zone. */
export function spentToday({ spent }: State, timeZone: string | undefined, now: number): Spending {
  return spent && spent.day === dayIn(timeZone, now)
    ? { tokens: spent.tokens, cost: spent.cost }
    : { tokens: 0, cost: 0 };
}

function smaller(run: number, daily: number, spent: number): number | undefined {
  const limits = [...(run ? [run] : []), ...(daily ? [daily - spent] : [])];
  return limits.length > 0 ? Math.min(...limits) : undefined;
}

/** A run's own limit or what is left of the day, whichever is less. */
export function budgetFor(schedule: Schedule, spent: Spending): RunBudget {
  return {
    run_cost: smaller(schedule.run_cost, schedule.daily_cost, spent.cost),
    run_tokens: smaller(schedule.run_tokens, schedule.daily_tokens, spent.tokens),
  };
}

export function dayUsedUp({ daily_cost, daily_tokens }: Schedule, { cost, tokens }: Spending): Problem | undefined {
  const limit =
    (daily_cost > 0 && cost >= daily_cost && `$${daily_cost}`) ||
    (daily_tokens > 0 && tokens >= daily_tokens && counted(daily_tokens, 'token'));
  if (!limit) return undefined;
  const message = `The schedule has reached its daily limit of ${limit}.`;
  return { code: 'budget', message, hint: 'It runs again tomorrow, or once you raise the limit.' };
}
