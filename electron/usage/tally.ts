import { z } from 'zod';
import { splitModel } from '../../shared/models.ts';
import { type GatewayHealth, type NamedTotals, type Totals, tokensOf, type UsageReport } from '../../shared/usage.ts';
import type { Entry } from './entry.ts';

/** Waits are counted in steps of 2%, so that days can be added up and still have a median. */
const STEP = Math.log(1.02);
/** A reply that came all at once says nothing about speed. */
const MIN_STREAMING_MS = 50;

const number = z.number();

/** JSON holds a map as a list of pairs. */
function mapOf<Key, Value>(key: z.ZodType<Key>, value: z.ZodType<Value>): z.ZodType<Map<Key, Value>> {
  return z.array(z.tuple([key, value])).transform((pairs) => new Map(pairs));
}

const totalsSchema = z.object({
  ...{ requests: number, input: number, output: number, cacheRead: number, cacheWrite: number },
  ...{ cost: number.nullable(), unpriced: number },
});

const healthSchema = z.object({
  ...{ requests: number, failures: number, streamedTokens: number, streamingMs: number },
  /** How many first tokens took each step. */
  waits: mapOf(number, number),
});

type Health = z.output<typeof healthSchema>;

const noTotals = (): Totals => ({
  ...{ requests: 0, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  ...{ cost: null, unpriced: 0 },
});
const noHealth = (): Health => ({ requests: 0, failures: 0, streamedTokens: 0, streamingMs: 0, waits: new Map() });

export function ensure<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  if (!map.has(key)) map.set(key, create());
  return map.get(key) as Value;
}

function addTotals(sum: Totals, part: Totals): Totals {
  sum.requests += part.requests;
  sum.input += part.input;
  sum.output += part.output;
  sum.cacheRead += part.cacheRead;
  sum.cacheWrite += part.cacheWrite;
  sum.unpriced += part.unpriced;
  if (part.cost !== null) sum.cost = (sum.cost ?? 0) + part.cost;
  return sum;
}

function countWait({ waits }: Health, step: number, count: number): void {
  waits.set(step, (waits.get(step) ?? 0) + count);
}

function describeHealth(
  name: string,
  { requests, failures, streamedTokens, streamingMs, waits }: Health,
): GatewayHealth {
  const steps = [...waits].sort(([one], [other]) => one - other);
  const measured = steps.reduce((sum, [, count]) => sum + count, 0);
  const quantile = (share: number): number => {
    let passed = 0;
    const [step = 0] =
      steps.find(([, count]) => {
        passed += count;
        return passed >= share * measured;
      }) ?? [];
    return Math.round(Math.exp(step * STEP));
  };
  return {
    ...{ name, requests, failures },
    firstTokenMs: measured > 0 ? { median: quantile(0.5), p95: quantile(0.95) } : undefined,
    tokensPerSecond: streamingMs > 0 ? (streamedTokens / streamingMs) * 1000 : undefined,
  };
}

function ranked(totals: Map<string, Totals>): NamedTotals[] {
  return [...totals].map(([name, sum]) => ({ name, ...sum })).sort((one, other) => tokensOf(other) - tokensOf(one));
}

/** Requests, added up. Its size follows the number of profiles and models, and not of requests. */
export class Tally {
  /** Reads what `toJSON` wrote. */
  static readonly schema = z
    .tuple([
      mapOf(z.string(), totalsSchema),
      mapOf(z.string(), totalsSchema),
      mapOf(z.string(), healthSchema),
      z.array(z.tuple([z.string(), z.string()])),
    ])
    .transform((maps) => new Tally(...maps));

  readonly #profiles: Map<string, Totals>;
  readonly #models: Map<string, Totals>;
  readonly #gateways: Map<string, Health>;
  /** Of profiles, in order. They apply to earlier tallies too. */
  readonly #renamings: [from: string, to: string][];

  constructor(
    profiles: Map<string, Totals> = new Map(),
    models: Map<string, Totals> = new Map(),
    gateways: Map<string, Health> = new Map(),
    renamings: [string, string][] = [],
  ) {
    this.#profiles = profiles;
    this.#models = models;
    this.#gateways = gateways;
    this.#renamings = renamings;
  }

  toJSON(): unknown {
    const gateways = [...this.#gateways].map(([name, health]) => [name, { ...health, waits: [...health.waits] }]);
    return [[...this.#profiles], [...this.#models], gateways, this.#renamings];
  }

  count(entry: Entry): void {
    const { input, output, cacheRead, cacheWrite, cost, outcome, firstTokenMs, streamingMs = 0 } = entry;
    const usedNothing = outcome !== 'completed' && tokensOf(entry) === 0;
    const unpriced = cost === null && !usedNothing ? 1 : 0;
    const totals = { requests: 1, input, output, cacheRead, cacheWrite, cost, unpriced };
    addTotals(ensure(this.#profiles, entry.profile, noTotals), totals);
    addTotals(ensure(this.#models, entry.model, noTotals), totals);
    if (entry.kind !== 'reply') return;

    const health = ensure(this.#gateways, splitModel(entry.model).gateway, noHealth);
    health.requests++;
    if (outcome === 'failed') health.failures++;
    if (firstTokenMs !== undefined) countWait(health, Math.round(Math.log(Math.max(firstTokenMs, 1)) / STEP), 1);
    if (outcome !== 'completed' || output === 0 || streamingMs < MIN_STREAMING_MS) return;
    health.streamedTokens += output;
    health.streamingMs += streamingMs;
  }

  rename(from: string, to: string): void {
    const totals = this.#profiles.get(from);
    this.#profiles.delete(from);
    if (totals) addTotals(ensure(this.#profiles, to, noTotals), totals);
    this.#renamings.push([from, to]);
  }

  /** `other` must be the later one. */
  include(other: Tally): void {
    for (const [from, to] of other.#renamings) this.rename(from, to);
    for (const [name, totals] of other.#profiles) addTotals(ensure(this.#profiles, name, noTotals), totals);
    for (const [name, totals] of other.#models) addTotals(ensure(this.#models, name, noTotals), totals);
    for (const [name, part] of other.#gateways) {
      const health = ensure(this.#gateways, name, noHealth);
      for (const field of ['requests', 'failures', 'streamedTokens', 'streamingMs'] as const)
        health[field] += part[field];
      for (const [step, count] of part.waits) countWait(health, step, count);
    }
  }

  get total(): Totals {
    return [...this.#profiles.values()].reduce(addTotals, noTotals());
  }

  get breakdown(): Omit<UsageReport, 'days'> {
    const gateways = [...this.#gateways].map(([name, health]) => describeHealth(name, health));
    return {
      total: this.total,
      profiles: ranked(this.#profiles),
      models: ranked(this.#models),
      gateways: gateways.sort((one, other) => other.requests - one.requests),
    };
  }
}
