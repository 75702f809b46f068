import type { LaunchPlan } from '../launch/plan.ts';
import type { Profile } from '../profiles/profile-file.ts';

export type HttpToolsPlan = Record<string, never>;

export function declaredToolNames(_profile: Profile): string[] {
  return [];
}

export function withHttpTools(plan: LaunchPlan, _profile: Profile): LaunchPlan {
  return plan;
}
