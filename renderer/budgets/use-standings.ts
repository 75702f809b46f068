import { useEffect, useState } from 'react';
import type { BudgetStanding } from '../../shared/budget.ts';
import { pier, useTopic } from '../pier.ts';
import { useAnswer } from '../ui/use-answer.ts';

/** Every profile's, kept up with its requests, its limits and its models' prices. */
export function useStandings(): BudgetStanding[] {
  const [requests, setRequests] = useState<number>();
  useEffect(() => {
    const canceller = new AbortController();
    pier
      .call(
        'usage.watch',
        { days: 1 },
        { signal: canceller.signal, onUpdate: ({ total }) => setRequests(total.requests) },
      )
      .catch(() => {}); // The Usage page says what is wrong with the ledger.
    return () => canceller.abort();
  }, []);
  const version = JSON.stringify([
    requests,
    useTopic('profiles')?.map(({ name, budget, model, fallback_models }) => [name, budget, model, fallback_models]),
    useTopic('gateways')?.map(({ revision }) => revision),
  ]);
  return useAnswer(() => pier.call('budgets.standings', {}), version).value ?? [];
}
