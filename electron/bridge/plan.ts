import type { LaunchPlan } from '../launch/plan.ts';
import type { Profile } from '../profiles/profile-file.ts';

export type BridgePlan = Record<string, never>;

export function withBridges(plan: LaunchPlan, _profile: Profile): LaunchPlan {
  return plan;
}
