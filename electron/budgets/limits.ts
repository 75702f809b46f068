import { type Budget, describeAmount, hasReached, LIMITS, NEAR, type Spending } from '../../shared/budget.ts';
import type { Problem } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';

/** A limit that is set, and how much of it is used. */
export interface Gauge {
  span: 'daily' | 'run';
  measure: keyof Spending;
  limit: number;
  used: number;
  /** Whether it is the profile's, and not that of whatever started the turn. */
  isProfiles: boolean;
}

export const isReached = ({ used, limit }: Gauge): boolean => hasReached(used, limit);
export const isNear = ({ used, limit }: Gauge): boolean => hasReached(used, NEAR * limit);

/** Where the profile and the turn both set a limit, the lower holds. */
export function gaugesFor(own: Budget, turns: Budget, used: Record<Gauge['span'], Spending>): Gauge[] {
  return LIMITS.flatMap(({ name, span, measure }) => {
    const limit = Math.min(own[name] ?? Infinity, turns[name] ?? Infinity);
    return limit < Infinity ? { span, measure, limit, used: used[span][measure], isProfiles: limit === own[name] } : [];
  });
}

export function describeGauge({ span, measure, limit, used }: Gauge, profile: string): string {
  const [spent, allowed] = [used, limit].map((amount) => describeAmount(measure, amount));
  return span === 'daily'
    ? `The profile “${profile}” has used ${spent} today, and its daily limit is ${allowed}.`
    : `This run has used ${spent}, and its limit is ${allowed}.`;
}

export function refusalFor(gauge: Gauge, profile: string): Problem {
  const next = gauge.span === 'daily' ? 'Wait until midnight' : 'Send a prompt to carry on';
  return {
    code: 'budget',
    message: describeGauge(gauge, profile),
    hint: `${next}, or raise the limit ${gauge.isProfiles ? 'of the profile, under Limits › Budget' : 'of its schedule'}.`,
    place: gauge.isProfiles ? profilePlace(profile, 'Budget') : { section: 'schedules' },
  };
}
