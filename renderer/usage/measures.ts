import { type Totals, tokensOf } from '../../shared/usage.ts';
import { compact, dollars } from './figures.ts';

/** One of the two things that are charted. */
export interface Measure {
  title: string;
  of(totals: Totals): number;
  format(amount: number): string;
  describe(totals: Totals): string;
}

export const TOKENS: Measure = {
  title: 'Tokens',
  of: tokensOf,
  format: compact,
  describe: (totals) => compact(tokensOf(totals)),
};

export const COST: Measure = {
  title: 'Cost',
  of: ({ cost }) => cost ?? 0,
  format: dollars,
  describe({ cost, unpriced, requests }): string {
    if (cost === null && requests > 0) return 'unknown';
    return `${dollars(cost ?? 0)}${unpriced > 0 ? ' + unknown' : ''}`;
  },
};
