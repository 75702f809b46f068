import type { ReactNode } from 'react';
import { LIMITS } from '../../shared/budget.ts';
import { goTo } from '../pier.ts';
import { DailyUse } from './daily-use.tsx';
import { useStandings } from './use-standings.ts';

const DAILY = LIMITS.filter(({ span }) => span === 'daily');
const TITLES = { cost: 'Cost', tokens: 'Tokens' };

/** The profiles that have a daily limit. */
export function BudgetsTable(): ReactNode {
  const rows = useStandings().filter(({ budget }) => DAILY.some(({ name }) => budget[name]));
  if (rows.length === 0) return null;
  return (
    <table aria-label="Daily budgets" className="w-full table-fixed select-text">
      <thead>
        <tr className="border-b border-line text-left text-xs text-muted [&>th]:pb-1.5">
          <th className="text-sm font-medium text-ink">Daily budget</th>
          {DAILY.map(({ measure }) => (
            <th key={measure} className="pl-4 font-normal">
              {TITLES[measure]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="divide-y divide-line">
        {rows.map(({ profile, budget, today }) => (
          <tr key={profile} className="*:py-2 *:align-top">
            <th scope="row" className="text-left font-normal">
              <button
                type="button"
                className="rounded text-left wrap-anywhere hover:underline"
                onClick={() => goTo({ section: 'profiles', id: `${profile}/Limits` })}
              >
                {profile}
              </button>
            </th>
            {DAILY.map(({ name, measure }) => (
              <td key={name} className="pl-4 text-xs text-muted">
                {budget[name] ? <DailyUse measure={measure} used={today[measure]} limit={budget[name]} /> : 'No limit'}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
