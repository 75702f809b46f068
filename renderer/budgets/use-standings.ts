import type { BudgetStanding } from '../../shared/budget.ts';
import type { UsageReport } from '../../shared/usage.ts';
import { pier, useTopic } from '../pier.ts';
import { useAnswer } from '../ui/use-answer.ts';
import { useFollowed } from '../ui/use-followed.ts';

/** Every profile's, kept up with its requests, its limits and its models' prices. */
export function useStandings(): BudgetStanding[] {
  // The Usage page says what is wrong with a ledger that cannot be read.
  const today = useFollowed<UsageReport>((options) => pier.call('usage.watch', { days: 1 }, options)).value;
  const version = JSON.stringify([
    today?.total.requests,
    useTopic('profiles')?.map(({ name, budget, model, fallback_models }) => [name, budget, model, fallback_models]),
    useTopic('gateways')?.map(({ revision }) => revision),
  ]);
  return useAnswer(() => pier.call('budgets.standings', {}), version).value ?? [];
}
