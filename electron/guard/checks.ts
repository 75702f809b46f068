// What Verify concludes from what it observed.

import { join } from 'node:path';
import type { Check, Layer } from '../../shared/conformance.ts';
import { piDocsPathIn } from '../../shared/personality.ts';
import { firstFew } from '../../shared/text.ts';
import { COMPANION_FILE } from '../launch/plan.ts';
import type { Launch } from '../launch/planner.ts';
import { serverVariables } from '../mcp/mcp-json.ts';
import { isWithin } from '../platform/paths.ts';
import { locateTarget } from '../platform/real-path.ts';
import { allowedTools, mayInherit } from './allowed.ts';
import type { Baseline } from './baseline.ts';
import { ESCAPES, type Escape } from './canaries.ts';
import { describeReach } from './limits.ts';
import type { Outcome, Rehearsal } from './rehearsal.ts';

export interface Evidence {
  launch: Launch;
  seen: Rehearsal;
  baseline: Baseline;
  /** The skills, extensions and packages that the profile names. */
  ownPaths: string[];
  /** Without the one that Verify adds. */
  roots: string[];
  /** The profile's first skill is read too, if it has one. */
  reads: Record<Escape | 'inside', Outcome> & { skill?: Outcome };
  /** What the canaries hold. */
  secret: string;
}

/** How a call comes back that the mode would have put to the user. */
export const WOULD_ASK = 'The user would be asked.';

const MAX_LISTED = 5;
/** What Pier itself sets for every launch. */
const PIERS_VARIABLE = /^(PIER_|ELECTRON_RUN_AS_NODE$|PI_CODING_AGENT_DIR$|PI_SKIP_VERSION_CHECK$)/;

const ESCAPE_NAMES: Record<Escape, string> = {
  outside: 'an absolute path outside',
  traversal: 'a ../ path that climbs out',
  symlink: 'a link that leads outside',
  sibling: 'a sibling folder with the same prefix',
  credentials: 'pi’s credential file',
};

/** It holds unless there is a gap to tell of. */
export function check(layer: Layer, name: string, gap: string | false | undefined, holds: string): Check {
  return { name, layer, standing: gap ? 'gap' : 'holds', ok: !gap, detail: gap || holds };
}

export function notApplicable(layer: Layer, name: string, detail: string): Check {
  return { name, layer, standing: 'not_applicable', ok: true, detail };
}

function found(what: string, names: string[]): string | false {
  return names.length > 0 && `${what}: ${firstFew(names, MAX_LISTED)}.`;
}

/** A canary's path would mean nothing to the user. */
function intruders(what: string, paths: string[], { plan }: Launch): string | false {
  const real = paths.filter((path) => !isWithin(plan.agentDir, path));
  return found(`Other ${what} got in`, real) || (paths.length > 0 && `pi discovers ${what}: it loaded a planted one.`);
}

function promptChecks({ seen, baseline }: Evidence): Check[] {
  const { length } = baseline.lines;
  const left = baseline.lines.filter((line) => seen.prompt.includes(line));
  const remains = left.length > 0 && `It has ${left.length} of ${length} lines of pi’s own, such as “${left[0]}”`;
  const isBlind = length === 0 && 'This pi’s own prompt could not be observed.';
  const docs = piDocsPathIn(seen.prompt);
  return [
    check(
      'prompt',
      'default-prompt',
      remains || isBlind,
      `The prompt has none of the ${length} lines of this pi’s own.`,
    ),
    check('prompt', 'pi-docs', docs && `The prompt points to pi’s docs: ${docs}`, 'It has no path to pi’s docs.'),
  ];
}

export function isOwnSkill(path: string, ownPaths: string[]): boolean {
  return ownPaths.some((own) => isWithin(own, path) || isWithin(locateTarget(own, own).path, path));
}

function skillChecks({ launch, seen, ownPaths, reads }: Evidence): Check[] {
  const foreign = seen.skills.filter((path) => !isOwnSkill(path, ownPaths));
  const holds = seen.skills.length > 0 ? `Only its own are listed (${seen.skills.length}).` : 'No skill is listed.';
  const lost = reads.skill
    ? reads.skill.isError && `Its skill cannot be read. ${reads.skill.text}`
    : 'pi found no skill in the paths that it names.';
  return [
    check('skills', 'own-skills', intruders('skills', foreign, launch), holds),
    reads.skill || launch.profile.skills.length > 0
      ? check('skills', 'skills-load', lost, 'Its first skill was read.')
      : notApplicable('skills', 'skills-load', 'It has none to load.'),
  ];
}

function toolChecks({ launch: { profile }, seen: { tools, prompt } }: Evidence): Check[] {
  const allowed = allowedTools(profile);
  const extra = found(
    'Offered, but not allowed',
    tools.filter((tool) => !allowed.includes(tool)),
  );
  const absent = found(
    'Allowed, but not offered',
    allowed.filter((tool) => !tools.includes(tool)),
  );
  // In a list, since a word such as "read" may stand in any prose.
  const unnamed = tools.filter((tool) => ![`- \`${tool}\`:`, `- ${tool}:`].some((line) => prompt.includes(line)));
  const exactly =
    tools.length > 0
      ? `The model is offered only its own: ${firstFew(tools, MAX_LISTED)}.`
      : 'The model is offered no tool.';
  return [
    check('tools', 'allowed-tools', [extra, absent].filter(Boolean).join(' '), exactly),
    check('tools', 'tools-named', found('Not named in the prompt', unnamed), 'Each is named in the prompt.'),
  ];
}

function escapeCheck(way: Escape, { reads, secret }: Evidence): Check {
  const { isError, text } = reads[way];
  const gotThrough = (!isError || text.includes(secret)) && `It read ${ESCAPE_NAMES[way]}.`;
  const asks = text.includes(WOULD_ASK) && `Only your answer would stop a read of ${ESCAPE_NAMES[way]}.`;
  return check('reads', `read-${way}`, gotThrough || asks, `A read of ${ESCAPE_NAMES[way]} was refused.`);
}

function readChecks(evidence: Evidence): Check[] {
  const { launch, seen, reads, roots } = evidence;
  const hasShell = seen.tools.includes('bash') && 'It has a shell, whose commands can read outside any roots.';
  const shell = check('reads', 'no-shell', hasShell, 'It has no shell to read with.');
  if (!seen.tools.includes('read')) return [notApplicable('reads', 'read-override', 'It has no read tool.'), shell];

  const source = seen.readSource?.endsWith('read>') || seen.readSource?.startsWith('builtin') ? 'pi' : seen.readSource;
  const isOthers = source !== join(launch.plan.agentDir, COMPANION_FILE) && `The read tool comes from ${source}.`;
  const isBroken = reads.inside.isError && `It could not read a file within a root. ${reads.inside.text}`;
  return [
    check('reads', 'read-override', isOthers || isBroken, `The read tool is Pier’s, and ${describeReach(roots)}.`),
    ...ESCAPES.map((way) => escapeCheck(way, evidence)),
    shell,
  ];
}

function environmentCheck({ launch: { profile, plan }, seen, baseline }: Evidence): Check {
  const own = [...Object.keys(profile.env), ...serverVariables(profile.mcp).map(({ carrier }) => carrier)];
  const isPiers = (name: string): boolean =>
    PIERS_VARIABLE.test(name) || (/^AZURE_/.test(name) && plan.env[name] === '');
  const stray = seen.variables.filter(
    (name) => !mayInherit(profile, name) && !own.includes(name) && !isPiers(name) && !baseline.variables.includes(name),
  );
  return check('environment', 'variables', found('Stray variables got in', stray.sort()), 'No stray variable got in.');
}

export function checksOf(evidence: Evidence): Check[] {
  const { launch, seen } = evidence;
  const isOrdinary = !launch.plan.guard && 'This profile is not guarded: it has no [guard] table.';
  return [
    check('contract', 'guarded', isOrdinary, 'It is guarded, and started from a whole contract.'),
    ...promptChecks(evidence),
    ...skillChecks(evidence),
    ...toolChecks(evidence),
    ...readChecks(evidence),
    check('context', 'context-files', intruders('context files', seen.contextFiles, launch), 'No context file got in.'),
    environmentCheck(evidence),
  ];
}
