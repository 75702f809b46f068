import type { Usage } from './events.ts';

export interface Totals extends Omit<Usage, 'cost'> {
  requests: number;
  /** In US dollars, of the requests whose price is known. With none of those, it is `null`. */
  cost: number | null;
  /** How many requests the cost leaves out. */
  unpriced: number;
}

/** A local day as `2027-01-31`, a profile, or a model as `gateway/id`. A tool's own usage names no model. */
export interface NamedTotals extends Totals {
  name: string;
}

/** Of the requests for a reply. A figure is missing where nothing could be measured. */
export interface GatewayHealth {
  name: string;
  requests: number;
  failures: number;
  firstTokenMs?: { median: number; p95: number };
  tokensPerSecond?: number;
}

export interface UsageReport {
  total: Totals;
  /** Every day of the period, from the first. */
  days: NamedTotals[];
  profiles: NamedTotals[];
  models: NamedTotals[];
  gateways: GatewayHealth[];
}

export function tokensOf({ input, output, cacheRead, cacheWrite }: Omit<Usage, 'cost'>): number {
  return input + output + cacheRead + cacheWrite;
}
