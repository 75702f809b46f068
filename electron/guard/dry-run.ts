import { existsSync } from 'node:fs';
import type { DryRun } from '../../shared/conformance.ts';
import { emptySections, piDocsPathIn } from '../../shared/personality.ts';
import { readText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { realFolder } from '../platform/paths.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { checkPaths } from './contract.ts';
import { Deployments } from './deployments.ts';
import { renderLaunchJson } from './launch-json.ts';
import { ownFolder } from './plan.ts';

function personalityWarnings(name: string, home: Home): string[] {
  const [base = '', duties = ''] = (['base_prompt', 'instructions'] as const).map((kind) =>
    readText(home.instructionsFile(name, kind)),
  );
  const empty = base.trim() ? emptySections(base) : [];
  const docs = piDocsPathIn(`${base}\n${duties}`);
  return [
    ...(empty.length > 0 ? [`Its personality has nothing under: ${empty.join(', ')}.`] : []),
    ...(docs ? [`Its instructions point to pi’s own docs: ${docs}`] : []),
  ];
}

/** `workspace` is a real path. */
export function dryRun(profile: Profile, home: Home, workspace: string | undefined): DryRun {
  const checks = checkPaths(profile, home);
  const deployments = new Deployments(profile, home);
  const folder = ownFolder(profile, home);
  const target = workspace ?? (profile.cwd && existsSync(`${folder}/`) ? realFolder(folder) : undefined);
  const others = deployments.list().filter((deployment) => deployment.workspace !== target);
  return {
    ok: checks.every(({ fault }) => !fault),
    checks,
    warnings: personalityWarnings(profile.name, home),
    launchJson: renderLaunchJson(profile, home),
    deployments: [...(target ? [deployments.compare(target)] : []), ...others],
  };
}
