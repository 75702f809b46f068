import { type Budget, describeAmount, hasReached, NEAR, NO_SPENDING, type Spending } from '../../shared/budget.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Schedule } from '../../shared/schedule.ts';
import { dayIn } from '../../shared/schedule-template.ts';
import type { State } from './state.ts';

export type RunBudget = Pick<Budget, 'run_cost' | 'run_tokens'>;

/** The day is that of the schedule's time zone. */
export function spentToday({ spent }: State, timeZone: string | undefined, now: number): Spending {
  return spent && spent.day === dayIn(timeZone, now) ? { tokens: spent.tokens, cost: spent.cost } : NO_SPENDING;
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

/** The daily limit of which this share has been used, in words. */
function limitAt(share: number, schedule: Schedule, spent: Spending): string | undefined {
  const limits = { cost: schedule.daily_cost, tokens: schedule.daily_tokens };
  const measure = (['cost', 'tokens'] as const).find(
    (one) => limits[one] > 0 && hasReached(spent[one], share * limits[one]),
  );
  return measure && describeAmount(measure, limits[measure]);
}

/** For the run that came near the limit without reaching it. */
export function dayWarning(
  schedule: Schedule,
  before: Spending,
  { cost = 0, tokens = 0 }: Partial<Spending>,
): string | undefined {
  const after = { cost: before.cost + cost, tokens: before.tokens + tokens };
  const limit = !limitAt(NEAR, schedule, before) && !limitAt(1, schedule, after) && limitAt(NEAR, schedule, after);
  return limit ? `The schedule has used ${NEAR * 100}% of its daily limit of ${limit}.` : undefined;
}

export function dayUsedUp(schedule: Schedule, spent: Spending): Problem | undefined {
  const limit = limitAt(1, schedule, spent);
  if (!limit) return undefined;
  const message = `The schedule has reached its daily limit of ${limit}.`;
  return { code: 'budget', message, hint: 'It runs again tomorrow, or once you raise the limit.' };
}
