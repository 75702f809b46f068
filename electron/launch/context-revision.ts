import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { identityOf, revisionOf, withAncestors } from '../platform/paths.ts';

export const CONTEXT_FILES = ['AGENTS.override.md', 'AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD'];
const MAX_SKILL_DEPTH = 5;

/** As in pi, a folder with a SKILL.md is one skill and is searched no further. */
export function resourceFiles(path: string, depth: number = MAX_SKILL_DEPTH): string[] {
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
export function contextRevision({
  cwd,
  agentDir,
  resources,
}: {
  cwd: string;
  agentDir: string;
  resources: string[];
}): string {
  const context = [agentDir, ...withAncestors(cwd)].flatMap((folder) =>
    CONTEXT_FILES.map((file) => join(folder, file)),
  );
  const standard = [join(homedir(), '.agents', 'skills'), join(agentDir, 'skills'), join(agentDir, 'prompts')];
  const files = [...context, ...[...standard, ...resources].flatMap((folder) => resourceFiles(folder))];
  // A folder that was deleted and made again has the same path, but the spare still stands in the old one.
  return [identityOf(cwd), ...files.map(revisionOf)].join();
}
