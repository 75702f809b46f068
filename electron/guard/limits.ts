import type { GateRequest, Verdict } from '../companion/protocol.ts';

export type GuardLimits = Record<string, never>;

export function judgeByGuard(_limits: GuardLimits, _request: GateRequest): Verdict | undefined {
  return undefined;
}
