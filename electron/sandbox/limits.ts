import type { GateRequest, Verdict } from '../companion/protocol.ts';

export type SandboxLimits = Record<string, never>;

export function refuseBySandbox(_limits: SandboxLimits, _request: GateRequest): Verdict | undefined {
  return undefined;
}
