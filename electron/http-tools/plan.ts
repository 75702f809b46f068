import type { LaunchPlan } from '../launch/plan.ts';
import type { Profile } from '../profiles/profile-file.ts';

export type HttpToolsPlan = Record<string, never>;

export function declaredToolNames(profile: Profile): string[] {
  return Object.keys(profile.http_tools);
}

/** Each tool's line in the prompt's list of tools, by name. */
export function declaredToolSnippets(profile: Profile): Record<string, string> {
  const lines = Object.values(profile.http_tools).map(({ name, snippet, description }) => [
    name,
    (snippet || description).split('\n')[0],
  ]);
  return Object.fromEntries(lines);
}

export function withHttpTools(plan: LaunchPlan, _profile: Profile): LaunchPlan {
  return plan;
}
