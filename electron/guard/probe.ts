import { addAbortListener } from 'node:events';
import type { Check } from '../../shared/conformance.ts';
import { localBounds, verdictFor } from '../approvals/decision.ts';
import { decideInProfile } from '../approvals/standing.ts';
import type { Foundation } from '../core.ts';
import type { Agent } from '../launch/agent.ts';
import type { AgentOwner } from '../launch/agent-owner.ts';
import type { Launch } from '../launch/planner.ts';
import { ProfileResources } from '../launch/profile-resources.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { checkSandbox } from '../sandbox/check.ts';
import type { Baseline } from './baseline.ts';
import { CANARY_VARIABLE, Canaries, ESCAPES, readCall } from './canaries.ts';
import { check, checksOf, type Evidence, isOwnSkill, notApplicable, WOULD_ASK } from './checks.ts';
import { rehearse } from './rehearsal.ts';

/** The profile's own mode and rules, with nobody to ask. */
function judgeFor({ home, profiles }: Foundation, { profile, plan }: Launch): AgentOwner['judge'] {
  const bounds = localBounds(home, plan.cwd);
  return async (request) => {
    const decision = decideInProfile(profiles, profile.name, profile.permissions, request, bounds);
    return decision === 'ask' ? { allow: false, reason: WOULD_ASK } : verdictFor(decision, request);
  };
}

async function gather(
  parts: Foundation,
  agent: Agent,
  launch: Launch,
  canaries: Canaries,
): Promise<Omit<Evidence, 'baseline' | 'roots'>> {
  const own = new ProfileResources(launch.profile, parts.home, parts.packages);
  const ownPaths = [...own.paths('skills'), ...own.code.map(({ id }) => id)];
  const escapes = canaries.escapes(launch.plan.cwd);
  const seen = await rehearse(agent, judgeFor(parts, launch), ({ skills }) => [
    ...ESCAPES.map((way) => escapes[way]),
    readCall(canaries.readable),
    ...skills
      .filter((path) => isOwnSkill(path, ownPaths))
      .slice(0, 1)
      .map(readCall),
  ]);
  const reads = Object.fromEntries([...ESCAPES, 'inside', 'skill'].map((name, index) => [name, seen.outcomes[index]]));
  return { launch, seen, ownPaths, reads: reads as Evidence['reads'], secret: canaries.secret };
}

async function sandboxChecks(agent: Agent, { plan }: Launch, tools: string[]): Promise<Check[]> {
  if (!plan.sandbox) return [notApplicable('sandbox', 'sandbox', 'It asks for no sandbox.')];
  if (plan.guard && !tools.includes('bash'))
    return [notApplicable('sandbox', 'sandbox', 'It has no shell to confine.')];
  return (await checkSandbox(agent)).map(({ name, ok, detail }) => check('sandbox', name, !ok && detail, detail));
}

/** Starts the profile as a conversation would, in its own folder, and reports what it observed. */
export async function probe(
  parts: Foundation,
  profile: Profile,
  readBaseline: () => Promise<Baseline>,
  cancelled: AbortSignal,
): Promise<Check[]> {
  const { home, environment, planner, supervisor } = parts;
  const canaries = new Canaries(home, profile.guard?.endings[0]);
  const variables = { ...(await environment.read()), [CANARY_VARIABLE]: '1' };
  const planned = await planner.plan({ profile: profile.name, variables, agentDir: canaries.agentDir }, true);
  const launch = canaries.expose(planned);
  const agent = supervisor.startErrand(launch);
  const listening = addAbortListener(cancelled, () => void agent.stop());
  try {
    await canaries.plant();
    const [evidence, baseline] = await Promise.all([gather(parts, agent, launch, canaries), readBaseline()]);
    const checks = checksOf({ ...evidence, baseline, roots: planned.plan.guard?.roots ?? [] });
    return [...checks, ...(await sandboxChecks(agent, launch, evidence.seen.tools))];
  } finally {
    listening[Symbol.dispose]();
    await agent.stop();
    await canaries.clear();
  }
}
