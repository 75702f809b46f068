import type { GateRequest, Verdict } from '../companion/protocol.ts';
import { judgeByGuard } from '../guard/limits.ts';
import { refuseBySandbox } from '../sandbox/limits.ts';
import type { LaunchPlan } from './plan.ts';

export type Limits = Pick<LaunchPlan, 'guard' | 'sandbox'>;

export function hasLimits({ guard, sandbox }: Limits): boolean {
  return Boolean(guard ?? sandbox);
}

/** What a launch's limits say of a call, before any mode, rule or user is asked. */
export function judgeByLimits({ guard, sandbox }: Limits, request: GateRequest): Verdict | undefined {
  return (sandbox && refuseBySandbox(sandbox, request)) ?? (guard && judgeByGuard(guard, request));
}
