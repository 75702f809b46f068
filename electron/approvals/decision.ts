import type { PermissionMode } from '../../shared/permissions.ts';
import { namesCodeFolder } from '../../shared/rules.ts';
import { type GateRequest, READING_TOOLS, type Verdict, WRITING_TOOLS } from '../companion/protocol.ts';
import type { Home } from '../home/home.ts';
import { isWithin } from '../platform/paths.ts';
import type { Look } from './present.ts';

/** Real paths. */
export interface Bounds {
  cwd: string;
  pierHome: string;
  /** The one part of Pier's data in which an agent is meant to work. */
  scratch: string;
  /** Set where these paths are another machine's. */
  host?: { home: string; look(path: string): Promise<Look> };
}

export type Decision = 'allow' | 'ask' | 'refuse' | 'missing';

export function localBounds({ path, scratch }: Home, cwd: string): Bounds {
  return { cwd, pierHome: path, scratch };
}

export function isPiersOwn(path: string, { pierHome, scratch }: Omit<Bounds, 'cwd'>): boolean {
  return isWithin(pierHome, path) && !isWithin(scratch, path);
}

/** Whether a file tool's call is one that only the user, or `auto`, can let through. */
export function isProtected({ tool, input, target }: GateRequest, bounds: Bounds): boolean {
  if (!target) return false;
  // The written path counts too, for a `.git` that is a link to another name.
  const isCode = [target.path, String(input.path)].some(namesCodeFolder);
  const searchesPiersOwn = tool === 'grep' && isWithin(target.path, bounds.pierHome); // It holds sign-ins' tokens.
  return isPiersOwn(target.path, bounds) || searchesPiersOwn || (WRITING_TOOLS.includes(tool) && isCode);
}

/** What the mode says of a tool call. Pure: the companion has already followed the path. */
export function decide(mode: PermissionMode, request: GateRequest, bounds: Bounds): Decision {
  const { tool, target } = request;
  if (mode === 'auto') return 'allow';
  const otherwise = mode === 'deny' ? 'refuse' : 'ask';
  if (!target) return otherwise;

  const isPlain = isWithin(bounds.cwd, target.path) && !isProtected(request, bounds);
  const isReadable = isPlain || target.isInSkill;
  if (isReadable && lacksItsFile(request)) return 'missing';
  if (READING_TOOLS.includes(tool)) return isReadable ? 'allow' : otherwise;
  return mode === 'edit' && isPlain && WRITING_TOOLS.includes(tool) ? 'allow' : otherwise;
}

/** Given a missing file, pi would try other spellings of its name, and might find one that nobody judged. */
export function lacksItsFile({ tool, target }: Pick<GateRequest, 'tool' | 'target'>): boolean {
  return target?.exists === false && tool !== 'write';
}

/** For a call that the user has allowed, now or by a rule. */
export function allowIfFound(request: GateRequest): Decision {
  return lacksItsFile(request) ? 'missing' : 'allow';
}

export const refusal = (reason: string): Verdict => ({ allow: false, reason });

/** What the model reads for a call that nobody has to be asked about. */
export function verdictFor(decision: Decision, request: GateRequest): Verdict {
  if (decision === 'allow') return { allow: true };
  if (decision === 'missing') return refusal(`No such file or directory: ${request.target?.path}`);
  if (decision === 'refuse') return refusal('Refused: this conversation may only read inside its working folder.');
  return refusal('Refused: this needs the user’s approval, and there is nobody to ask.');
}
