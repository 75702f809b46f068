import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isPiersOwn, lacksItsFile, verdictFor } from '../approvals/decision.ts';
import { type GateRequest, READING_TOOLS, type Verdict, WRITING_TOOLS } from '../companion/protocol.ts';
import { isWithin } from '../platform/paths.ts';

/** All paths are real. */
export interface GuardLimits {
  tools: string[];
  /** The profile's working folder, which a conversation's need not be. */
  folder: string;
  roots: string[];
  endings: string[];
  /** The profile's skills, which may be read and never written. */
  skills: string[];
  /** Credentials and conversations, which no root opens. */
  closed: string[];
  pierHome: string;
  scratch: string;
  profileFolder: string;
}

type Target = NonNullable<GateRequest['target']>;

const refusal = (fault: string): Verdict => ({ allow: false, reason: `Refused: ${fault}.` });

export function describeReach(roots: string[]): string {
  return `reaches only its skills${roots.map((root) => ` and ${root}`).join('')}`;
}

/** A root above Pier's data does not open it. Only one within the profile's own folder does. */
function isUnder(roots: string[], path: string, limits: GuardLimits): boolean {
  const opens = (root: string): boolean => !isPiersOwn(path, limits) || isWithin(limits.profileFolder, root);
  return roots.some((root) => isWithin(root, path) && opens(root));
}

function placeFault(limits: GuardLimits, tool: string, { path, isInSkill }: Target): string | undefined {
  const { roots, skills, closed, pierHome } = limits;
  const isSkill = isInSkill || isUnder(skills, path, limits);
  if (!isSkill && !isUnder(roots, path, limits)) return `this profile ${describeReach(roots)}`;
  if (closed.some((place) => isWithin(place, path))) return 'credentials and conversations are closed to this profile';
  if (WRITING_TOOLS.includes(tool) && (isSkill || dirname(path) === limits.profileFolder))
    return 'this profile may not change its skills, its instructions or its settings';
  if (tool === 'grep' && [pierHome, ...closed].some((place) => isWithin(path, place) && existsSync(place)))
    return 'that folder holds credentials, so search one within it';

  if (limits.endings.length === 0 || tool === 'ls' || tool === 'find') return undefined;
  const endings = [...new Set([...limits.endings, ...(isSkill ? ['.md'] : [])])];
  const hasEnding = endings.some((ending) => path.toLowerCase().endsWith(ending.toLowerCase()));
  // A search of a folder would read files of every kind.
  const isFolder = tool === 'grep' && statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return hasEnding && !isFolder ? undefined : `this profile reaches only files that end in ${endings.join(', ')}`;
}

/** The guard's one rule, which no mode lifts. Reading that it permits runs unasked. It leaves the rest to the mode. */
export function judgeByGuard(limits: GuardLimits, request: GateRequest): Verdict | undefined {
  const { tool, target } = request;
  if (!limits.tools.includes(tool)) return refusal(`${tool} is not one of this profile’s tools`);
  const isReading = READING_TOOLS.includes(tool);
  if (!isReading && !WRITING_TOOLS.includes(tool)) return undefined;
  if (!target) return refusal('the call names no path');
  const fault = placeFault(limits, tool, target);
  if (fault) return refusal(fault);
  if (lacksItsFile(request)) return verdictFor('missing', request);
  return isReading ? { allow: true } : undefined;
}
