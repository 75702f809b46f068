import type { PermissionMode } from '../../shared/permissions.ts';
import { messageOf } from '../../shared/problem.ts';
import { parseRules, type Rule } from '../../shared/rules.ts';
import type { GateRequest } from '../companion/protocol.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import { covers } from './coverage.ts';
import { allowIfFound, type Bounds, type Decision, decide } from './decision.ts';

const parsed = new WeakMap<string[], ReturnType<typeof parseRules>>();

/** A profile's rules as its file has them now. One that cannot be read allows nothing. */
export function savedRules(profiles: ProfileStore, profile: string): ReturnType<typeof parseRules> {
  try {
    const { allow } = profiles.get(profile);
    const rules = parsed.get(allow) ?? parseRules(allow);
    parsed.set(allow, rules);
    return rules;
  } catch (error) {
    return { rules: [], mistakes: [`No saved rule applies. ${messageOf(error).replace(/\.$/, '')}`] };
  }
}

/** Rules answer only what the mode would have asked, so they never open `deny`. */
export function decideWithRules(mode: PermissionMode, request: GateRequest, bounds: Bounds, rules: Rule[]): Decision {
  const decision = decide(mode, request, bounds);
  if (decision !== 'ask' || !covers(rules, request, bounds)) return decision;
  return allowIfFound(request);
}

/** For a pi that has no conversation in Pier, and so only its profile's rules. */
export function decideInProfile(profiles: ProfileStore, profile: string, ...call: Parameters<typeof decide>): Decision {
  return decideWithRules(...call, savedRules(profiles, profile).rules);
}
