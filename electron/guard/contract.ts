import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ContractCheck, Deployment } from '../../shared/conformance.ts';
import { isRemotePackage } from '../../shared/packages.ts';
import { PierError } from '../../shared/problem.ts';
import { joinWords } from '../../shared/shell-words.ts';
import { ParsedFiles, readText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { resourceFiles } from '../launch/context-revision.ts';
import { expandTilde } from '../platform/paths.ts';
import { sortArguments } from '../profiles/pi-arguments.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { Deployments } from './deployments.ts';
import { placeholderIn, placeholderInFields } from './placeholders.ts';
import { ownFolder } from './plan.ts';

type Fault = ContractCheck['fault'];

const LISTS = { packages: 'Package', extensions: 'Extension', skills: 'Skills', prompts: 'Prompt templates' } as const;

const placeholders = new ParsedFiles<string | undefined>();

function unfilled(placeholder: string, place: string): Fault {
  const hint = 'Fill it in. If it is meant as it stands, put it in backticks.';
  return { message: `${place} still holds ${placeholder}.`, hint };
}

function proseFault(path: string): Fault {
  for (const file of resourceFiles(path).filter((name) => /\.md$/i.test(name))) {
    const placeholder = placeholders.read(file, () =>
      existsSync(`${file}/`) ? undefined : placeholderIn(readText(file) ?? ''),
    );
    if (placeholder) return unfilled(placeholder, file);
  }
  return undefined;
}

function absenceFault(path: string, hint: string): Fault {
  return existsSync(path) ? undefined : { message: `${path} does not exist.`, hint };
}

function fileFault({ flaws: _flaws, ...fields }: Profile, path: string): Fault {
  const found = placeholderInFields(fields);
  if (found) return unfilled(found.placeholder, `${path}: “${found.field}”`);
  const [refused] = sortArguments(fields.args, 'profile', true).refused;
  return refused ? { message: `${path}: ${refused}.`, hint: 'Remove it under Advanced › Arguments.' } : undefined;
}

/** Each path that a guarded profile names, and what about it would stop a launch. */
export function checkPaths(profile: Profile, home: Home): ContractCheck[] {
  const { name, guard } = profile;
  const file = home.profileFile(name);
  const base = home.instructionsFile(name, 'base_prompt');
  const duties = home.instructionsFile(name, 'instructions');
  const scratch = home.scratchFolder(name);
  const cwd = ownFolder(profile, home);
  // The scratch folder is made when it is needed.
  const folderFault = (path: string, hint: string): Fault => (path === scratch ? undefined : absenceFault(path, hint));
  const noPrompt = { message: `${base} is missing or empty.`, hint: 'Write its personality under Instructions.' };

  const resources = (Object.keys(LISTS) as (keyof typeof LISTS)[]).flatMap((field) =>
    profile[field]
      .filter((written) => field !== 'packages' || !isRemotePackage(written))
      .map((written) => {
        const path = resolve(home.profileFolder(name), expandTilde(written));
        const absence = absenceFault(path, 'Correct or remove it under Tools › Extensions.');
        const isProse = field === 'skills' || field === 'prompts';
        return { label: LISTS[field], path, fault: absence ?? (isProse ? proseFault(path) : undefined) };
      }),
  );
  const roots = (guard?.roots ?? []).map((root) => resolve(cwd, expandTilde(root))).filter((root) => root !== cwd);
  return [
    { label: 'Profile', path: file, fault: fileFault(profile, file) },
    { label: 'Personality', path: base, fault: readText(base)?.trim() ? proseFault(base) : noPrompt },
    ...(existsSync(duties) ? [{ label: 'Standing duties', path: duties, fault: proseFault(duties) }] : []),
    { label: 'Folder', path: cwd, fault: folderFault(cwd, 'Create it, or choose another folder.') },
    ...roots.map((path) => ({
      label: 'Root',
      path,
      fault: folderFault(path, 'Create it, or remove it under Limits › Guard.'),
    })),
    ...resources,
  ];
}

function deploymentFault(name: string, { workspace, path, state }: Deployment): Fault {
  if (state === 'current') return undefined;
  const fault = {
    missing: 'is missing',
    stale: 'is stale: it no longer matches the profile',
    foreign: 'has been replaced by another’s',
    blocked: 'is no longer a plain file',
  }[state];
  const command = joinWords(['pier', 'deploy', name, workspace]);
  const hint = `Deploy it under Advanced › What will run, or with \`${command}\`. \`--withdraw\` ends the deployment.`;
  return { message: `The deployed contract ${path} ${fault}.`, hint };
}

export function refuseFaults(profile: string, faults: Fault[]): void {
  const fault = faults.find(Boolean);
  if (fault) throw new PierError({ code: 'invalid', ...fault, place: { section: 'profiles', id: profile } });
}

/** A guarded profile starts whole and as deployed, or not at all. */
export function requireContract(profile: Profile, home: Home): void {
  if (!profile.guard) return;
  refuseFaults(profile.name, [
    ...checkPaths(profile, home).map(({ fault }) => fault),
    ...new Deployments(profile, home).list().map((deployment) => deploymentFault(profile.name, deployment)),
  ]);
}
