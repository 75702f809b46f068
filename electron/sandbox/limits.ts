import { existsSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { lacksItsFile } from '../approvals/decision.ts';
import { type GateRequest, type Verdict, WRITING_TOOLS } from '../companion/protocol.ts';
import { isWithin } from '../platform/paths.ts';
import { locateTarget } from '../platform/real-path.ts';

/** The one definition that both the shell and the file tools obey. Paths are real. */
export interface SandboxLimits {
  /** The working folder, unless it is read-only, and those that the profile adds. */
  folders: string[];
  /** The profile's own temporary folder. */
  temp: string;
  /** Where a worktree's commits go, outside its folder. */
  gitStores: string[];
  /** Within the folders. */
  readOnly: string[];
  hidden: string[];
  /** Within what is hidden. */
  readable: string[];
  hosts: string[];
  deniedHosts: string[];
}

/** What git, pi, an editor or a shell runs from a folder unasked, and so outside the sandbox. */
export const RUN_LATER = '.git .pi .vscode .agents .claude .githooks .husky .idea .envrc .mcp.json'.split(' ');

/** A shell gets its own of these, but pi's file tools would see every process's. */
const SYSTEM_FOLDERS = ['/proc', '/dev'];
/** pi may read each of these in a path as a plain space. */
const ODD_SPACES = /[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g;

export function writableIn({ folders, temp, gitStores }: SandboxLimits): string[] {
  return [...folders, temp, ...gitStores];
}

/** The nearer rule wins, so a folder within a hidden one can be open, and a file in that hidden again. */
export function isHidden(limits: SandboxLimits, path: string): boolean {
  const open = [...writableIn(limits), ...limits.readable].filter((folder) => isWithin(folder, path));
  return [...limits.hidden, ...SYSTEM_FOLDERS].some(
    (hidden) => isWithin(hidden, path) && !open.some((folder) => folder !== hidden && isWithin(hidden, folder)),
  );
}

function whyNotWritable({ folders, temp, readOnly }: SandboxLimits, path: string): string | undefined {
  const folder = [...folders, temp].find((folder) => isWithin(folder, path));
  if (!folder) return `writes are confined to ${[...folders, temp].join(' and ')}`;
  const names = relative(folder, path).toLowerCase().split(sep);
  const runsLater = names.some((name) => RUN_LATER.includes(name)) || readOnly.some((kept) => isWithin(kept, path));
  return runsLater ? `${path} is read-only, because it could later run outside the sandbox` : undefined;
}

function whyRefused(limits: SandboxLimits, tool: string, path: string): string | undefined {
  if (isHidden(limits, path)) return `${path} is hidden`;
  if (WRITING_TOOLS.includes(tool)) return whyNotWritable(limits, path);
  if (tool !== 'grep' && tool !== 'find') return undefined;
  // `find` shows only names, and that of a hidden file is no secret.
  const wouldShow = (hidden: string): boolean => existsSync(tool === 'find' ? `${hidden}/` : hidden);
  const met = [...limits.hidden, ...SYSTEM_FOLDERS].find((hidden) => isWithin(path, hidden) && wouldShow(hidden));
  return met ? `${path} holds ${met}, which is hidden. Search a folder within it, or use the shell` : undefined;
}

export function refuseBySandbox(limits: SandboxLimits, { tool, target }: GateRequest): Verdict | undefined {
  if (tool === 'powershell') return { allow: false, reason: 'In the sandbox, commands run with bash only.' };
  if (!target) return undefined;
  const plain = target.path.replace(ODD_SPACES, ' ');
  const readings = plain === target.path ? [plain] : [target.path, locateTarget(plain, '/').path];
  const why = readings.map((path) => whyRefused(limits, tool, path)).find(Boolean);
  if (why) return { allow: false, reason: `The sandbox refused this call: ${why}.` };
  return lacksItsFile({ tool, target }) ? { allow: false, reason: `${target.path} does not exist.` } : undefined;
}
