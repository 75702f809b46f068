import type { Home } from '../home/home.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import type { Resources } from '../platform/resources.ts';
import type { Profile } from '../profiles/profile-file.ts';

export async function withSandbox(
  plan: LaunchPlan,
  _profile: Profile,
  _parts: { home: Home; resources: Resources },
): Promise<LaunchPlan> {
  return plan;
}
