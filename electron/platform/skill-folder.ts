import { basename, dirname } from 'node:path';

/** pi names a skill by its SKILL.md, which refers to the scripts and notes beside it. Any other path stands alone. */
export function wholeSkill(path: string): string {
  return basename(path) === 'SKILL.md' ? dirname(path) : path;
}
