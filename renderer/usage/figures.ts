import { type Totals, tokensOf } from '../../shared/usage.ts';

const COMPACT = new Intl.NumberFormat(undefined, { notation: 'compact', maximumSignificantDigits: 3 });
const DOLLARS = new Intl.NumberFormat(undefined, { style: 'currency', currency: 'USD' });
const SMALL_CHANGE = new Intl.NumberFormat(undefined, {
  style: 'currency',
  currency: 'USD',
  maximumSignificantDigits: 2,
});
const PERCENT = new Intl.NumberFormat(undefined, { style: 'percent', maximumSignificantDigits: 2 });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const FULL_DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });

export const compact = (amount: number): string => COMPACT.format(amount);
export const percent = (share: number): string => PERCENT.format(share);
export const shortDay = (day: string): string => DAY.format(new Date(day));
export const fullDay = (day: string): string => FULL_DAY.format(new Date(day));

/** Less than a cent must not look like nothing. */
export function dollars(amount: number): string {
  return (amount > 0 && amount < 0.01 ? SMALL_CHANGE : DOLLARS).format(amount);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toLocaleString(undefined, { maximumFractionDigits: 1 })} s`;
}

export function counted(amount: number, noun: string): string {
  return `${amount.toLocaleString()} ${noun}${amount === 1 ? '' : 's'}`;
}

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
