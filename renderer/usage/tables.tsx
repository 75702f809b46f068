import type { ReactNode } from 'react';
import type { GatewayHealth, NamedTotals } from '../../shared/usage.ts';
import { compact, duration, percent } from './figures.ts';
import { COST, TOKENS } from './measures.ts';

interface Column<Row> {
  title: string;
  text(row: Row): string;
  /** Drawn as a bar, against the highest of its column. */
  amount?(row: Row): number;
}

interface TableProps<Row> {
  caption: string;
  /** What each row is. */
  heading: string;
  rows: Row[];
  nameOf?(name: string): string;
}

function Table<Row extends { name: string }>(props: TableProps<Row> & { columns: Column<Row>[] }): ReactNode {
  const { caption, heading, rows, columns, nameOf = String } = props;
  const highest = columns.map(({ amount }) => (amount ? Math.max(...rows.map(amount)) : 0));
  return (
    <table
      aria-label={caption}
      className="w-full table-fixed narrow:table-auto narrow:text-xs tabular-nums select-text"
    >
      <thead>
        <tr className="border-b border-line text-xs text-muted [&>th]:pb-1.5">
          <th className="text-left text-sm font-medium text-ink">{heading}</th>
          {columns.map(({ title, amount }) => (
            <th
              key={title}
              className={`pl-4 text-right font-normal narrow:pl-2 ${amount ? 'not-narrow:w-[20%] not-narrow:last:w-[30%]' : 'not-narrow:w-[13%]'}`}
            >
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="divide-y divide-line">
        {rows.map((row) => (
          <tr key={row.name} className="h-8">
            <th scope="row" className="py-1 text-left font-normal wrap-anywhere narrow:min-w-16">
              {nameOf(row.name)}
            </th>
            {columns.map(({ title, text, amount }, index) => (
              <td key={title} className="pl-4 text-right whitespace-nowrap narrow:pl-2">
                {text(row)}
                {amount && (
                  <span className="ml-2 inline-block h-1.5 w-16 overflow-hidden rounded-full bg-selected align-middle narrow:hidden">
                    <span
                      className="block h-full rounded-full bg-accent"
                      style={{ width: `${(amount(row) / (highest[index] || 1)) * 100}%` }}
                    />
                  </span>
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const REQUESTS: Column<{ requests: number }> = { title: 'Requests', text: ({ requests }) => requests.toLocaleString() };

const TOTALS: Column<NamedTotals>[] = [
  REQUESTS,
  ...[TOKENS, COST].map(({ title, describe, of }) => ({ title, text: describe, amount: of })),
];

const HEALTH: Column<GatewayHealth>[] = [
  REQUESTS,
  { title: 'First token', text: ({ firstTokenMs: wait }) => (wait ? duration(wait.median) : '–') },
  { title: 'Slowest 5%', text: ({ firstTokenMs: wait }) => (wait ? duration(wait.p95) : '–') },
  {
    title: 'Tokens/s',
    text: ({ tokensPerSecond: speed }) => (speed ? compact(Math.round(speed * 10) / 10) : '–'),
  },
  { title: 'Errors', text: ({ failures, requests }) => percent(failures / requests) },
];

export function TotalsTable(props: TableProps<NamedTotals>): ReactNode {
  return <Table {...props} columns={TOTALS} />;
}

export function GatewaysTable({ rows }: { rows: GatewayHealth[] }): ReactNode {
  return <Table caption="Gateways" heading="Gateway" rows={rows} columns={HEALTH} />;
}
