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
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toLocaleString(undefined, { maximumFractionDigits: 1 })} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}
