import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { identityOf, revisionOf } from '../platform/paths.ts';
import type { LaunchPlan } from './plan.ts';

const CONTEXT_FILES = ['AGENTS.override.md', 'AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD'];
const MAX_SKILL_DEPTH = 5;

function withAncestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];
}

/** As in pi, a folder with a SKILL.md is one skill and is searched no further. */
function resourceFiles(path: string, depth: number): string[] {
  const skill = join(path, 'SKILL.md');
  if (existsSync(skill)) return [skill];
  try {
    const names = depth > 0 ? readdirSync(path).filter((name) => !/^(\.|node_modules$)/.test(name)) : [];
    return [path, ...names.flatMap((name) => resourceFiles(join(path, name), depth - 1))];
  } catch {
    return [path]; // A file, or nothing.
  }
}

/** Changes when anything does that pi reads once at start-up and that the plan does not hold. */
export function contextRevision({ cwd, agentDir }: LaunchPlan): string {
  const context = [agentDir, ...withAncestors(cwd)].flatMap((folder) =>
    CONTEXT_FILES.map((file) => join(folder, file)),
  );
  const prompts = ['SYSTEM.md', 'APPEND_SYSTEM.md'].map((file) => join(agentDir, file));
  const resources = [join(homedir(), '.agents', 'skills'), join(agentDir, 'skills'), join(agentDir, 'prompts')];
  const files = [...context, ...prompts, ...resources.flatMap((folder) => resourceFiles(folder, MAX_SKILL_DEPTH))];
  // A folder that was deleted and made again has the same path, but the spare still stands in the old one.
  return [identityOf(cwd), ...files.map(revisionOf)].join();
}
