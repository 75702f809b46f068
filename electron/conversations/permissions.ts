import type { PermissionMode } from '../../shared/permissions.ts';
import { type GateRequest, READING_TOOLS, WRITING_TOOLS } from '../companion/protocol.ts';
import { isWithin } from '../platform/paths.ts';

/** Real paths. */
export interface Bounds {
  cwd: string;
  pierHome: string;
  /** The one part of Pier's data in which an agent is meant to work. */
  scratch: string;
}

export type Decision = 'allow' | 'ask' | 'refuse' | 'missing';

/** Files in these run as code later, as git hooks and pi extensions. */
const CODE_FOLDER = /(^|[\\/])\.(git|pi)([\\/]|$)/i;

/** What the mode says of a tool call. Pure: the companion has already followed the path. */
export function decide(mode: PermissionMode, { tool, input, target }: GateRequest, bounds: Bounds): Decision {
  if (mode === 'auto') return 'allow';
  const otherwise = mode === 'deny' ? 'refuse' : 'ask';
  if (!target) return otherwise;

  const isPiersOwn = isWithin(bounds.pierHome, target.path) && !isWithin(bounds.scratch, target.path);
  const isInFolder = isWithin(bounds.cwd, target.path) && !isPiersOwn;
  const isReadable = isInFolder || target.isInSkill;
  if (isReadable && lacksItsFile({ tool, target })) return 'missing';
  if (READING_TOOLS.includes(tool)) return isReadable ? 'allow' : otherwise;

  // The written path counts too, for a `.git` that is a link to another name.
  const isCode = CODE_FOLDER.test(target.path) || CODE_FOLDER.test(String(input.path));
  return mode === 'edit' && WRITING_TOOLS.includes(tool) && isInFolder && !isCode ? 'allow' : otherwise;
}

/** Given a missing file, pi would try other spellings of its name, and might find one that nobody judged. */
export function lacksItsFile({ tool, target }: Pick<GateRequest, 'tool' | 'target'>): boolean {
  return target?.exists === false && tool !== 'write';
}
