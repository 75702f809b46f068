import { ChartColumn, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { counted } from '../../shared/text.ts';
import type { Totals, UsageReport } from '../../shared/usage.ts';
import { BudgetsTable } from '../budgets/budgets-table.tsx';
import { PageHeader } from '../manager/panes.tsx';
import { useAction } from '../palette/actions.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { Loading } from '../ui/loading.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useFollowed } from '../ui/use-followed.ts';
import { DayChart } from './day-chart.tsx';
import { compact, fullDay } from './figures.ts';
import { COST, TOKENS } from './measures.ts';
import { GatewaysTable, TotalsTable } from './tables.tsx';

const PERIODS = new Map([
  [1, 'Today'],
  [7, '7 days'],
  [30, '30 days'],
  [90, '90 days'],
  [365, '365 days'],
]);

/** Outside the page, so that a look at another does not reset it. */
const usePeriod = create(() => ({ days: 30 }));

function PeriodButton({ days, label }: { days: number; label: string }): ReactNode {
  const choose = (): void => usePeriod.setState({ days });
  useAction(`Show usage: ${label}`, choose);
  return (
    <Button
      look="quiet"
      aria-pressed={usePeriod((period) => period.days === days)}
      className="font-medium narrow:px-1.25 narrow:text-xs aria-pressed:bg-selected aria-pressed:text-ink"
      onClick={choose}
    >
      {label}
    </Button>
  );
}

function Summary({ total }: { total: Totals }): ReactNode {
  const { input, output, cacheRead, cacheWrite, unpriced, requests } = total;
  const figures = [
    {
      title: `Tokens in ${counted(requests, 'request')}`,
      figure: TOKENS.describe(total),
      detail: `${compact(input)} in · ${compact(output)} out · ${compact(cacheRead + cacheWrite)} cached`,
    },
    {
      title: 'Cost',
      figure: COST.describe(total),
      detail:
        unpriced > 0
          ? `Leaves out ${counted(unpriced, 'request')} with no known price`
          : 'At the prices in your gateways’ files',
    },
  ];
  return (
    <dl className="grid grid-cols-2 gap-4 narrow:grid-cols-1 select-text">
      {figures.map(({ title, figure, detail }) => (
        <div key={title}>
          <dt className="text-muted">{title}</dt>
          <dd className="text-2xl font-semibold tabular-nums">{figure}</dd>
          <dd className="text-xs text-muted">{detail}</dd>
        </div>
      ))}
    </dl>
  );
}

function Report({ report: { total, days, profiles, models, gateways } }: { report: UsageReport }): ReactNode {
  const [showsDays, setShowsDays] = useState(false);
  const toggleDays = (): void => setShowsDays(!showsDays);
  const daysLabel = `${showsDays ? 'Hide' : 'Show'} the table of days`;
  useAction(daysLabel, toggleDays);
  const usedDays = days.filter(({ requests }) => requests > 0).reverse();
  return (
    <div className="overflow-y-auto p-6 narrow:p-4">
      <div className="mx-auto max-w-4xl space-y-6">
        <Summary total={total} />
        <div className="space-y-1.5">
          <div className="grid grid-cols-2 gap-4 narrow:grid-cols-1">
            <DayChart days={days} measure={TOKENS} />
            <DayChart days={days} measure={COST} />
          </div>
          <Button look="quiet" className="-ml-2" aria-expanded={showsDays} onClick={toggleDays}>
            <ChevronRight className={showsDays ? 'rotate-90' : ''} /> {daysLabel}
          </Button>
          {showsDays && <TotalsTable caption="By day" heading="Day" rows={usedDays} nameOf={fullDay} />}
        </div>
        <BudgetsTable />
        <TotalsTable caption="By profile" heading="Profile" rows={profiles} />
        <TotalsTable caption="By model" heading="Model" rows={models} nameOf={(name) => name || 'Used by tools'} />
        {gateways.length > 0 && <GatewaysTable rows={gateways} />}
      </div>
    </div>
  );
}

export function UsageView(): ReactNode {
  const { days } = usePeriod();
  const {
    value: report,
    problem,
    retry,
  } = useFollowed<UsageReport>((options) => pier.call('usage.watch', { days }, options), days);
  return (
    <>
      <PageHeader title="Usage">
        {[...PERIODS].map(([length, label]) => (
          <PeriodButton key={length} days={length} label={label} />
        ))}
      </PageHeader>
      {problem && (
        <div className="space-y-3 p-6">
          <ProblemCard problem={problem} />
          <Button onClick={retry}>Try again</Button>
        </div>
      )}
      {!report && !problem && <Loading>Adding up…</Loading>}
      {report?.total.requests === 0 && (
        <EmptyState
          icon={<ChartColumn />}
          title={days === 1 ? 'No requests today' : `No requests in ${days} days`}
          text="Tokens, cost and each gateway’s speed appear here as your conversations use a model. The Tour does not count."
        />
      )}
      {report && report.total.requests > 0 && <Report report={report} />}
    </>
  );
}
