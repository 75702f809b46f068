import { resolve } from 'node:path';
import { isRemotePackage } from '../../shared/packages.ts';
import { TOOLS } from '../../shared/profile.ts';
import { PROMPT_FILES } from '../home/home.ts';
import { expandTilde } from '../platform/paths.ts';
import { sortArguments } from '../profiles/pi-arguments.ts';
import type { ExportedHeartbeat } from '../schedules/exported.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { describeLosses, plainProvider, requirePinnedModel } from './plain-pi.ts';
import type { Scrubber } from './scrubber.ts';
import type { StoredProfile } from './stored-profile.ts';
import { asJson } from './text-files.ts';

const RESOURCE_FLAGS = {
  packages: '--extension',
  extensions: '--extension',
  skills: '--skill',
  prompts: '--prompt-template',
} as const;

const CARRIED = 'model thinking cwd gateways tools args env timeout_seconds grace_seconds'.split(' ');

function secretRef(variable: string): object {
  return { type: 'secret_ref', secretId: variable.toLowerCase().replaceAll('_', '-'), version: 'latest' };
}

/** The instructions go as text, so that the configuration needs no file beside it. */
function extraArguments({ profile, folder, prompts }: StoredProfile): string[] {
  const flagged = (flag: string, value: string | undefined): string[] => (value ? [flag, value] : []);
  const resources = Object.entries(RESOURCE_FLAGS).flatMap(([list, flag]) =>
    profile[list as keyof typeof RESOURCE_FLAGS].flatMap((written) =>
      flagged(flag, isRemotePackage(written) ? written : resolve(folder, expandTilde(written))),
    ),
  );
  return [
    ...flagged('--exclude-tools', TOOLS.filter((tool) => !profile.tools.includes(tool)).join()),
    ...resources,
    ...flagged('--system-prompt', prompts[PROMPT_FILES.base_prompt]),
    ...flagged('--append-system-prompt', prompts[PROMPT_FILES.instructions]),
    ...sortArguments(profile.args, 'profile').kept,
  ];
}

/** Paperclip sets a variable to plain text or to one secret, and expands nothing in it. */
function ownVariables({ profile }: StoredProfile, scrubber: Scrubber): [string, unknown][] {
  return Object.entries(scrubber.profile({ env: profile.env }).env).map(([name, stored]) => {
    const value = parseStoredValue(stored);
    return [name, value.kind === 'literal' ? value.text : secretRef(name)];
  });
}

/** A `pi_local` agent. */
export function renderPaperclip(stored: StoredProfile, scrubber: Scrubber, heartbeat: ExportedHeartbeat): string {
  const { schedule, runtimeConfig, notes } = heartbeat;
  const { profile, gateways } = stored;
  const providers = gateways.flatMap(({ id, provider }) =>
    provider ? [[id, plainProvider(scrubber.gateway(id, { ...provider }))]] : [],
  );
  const keys = scrubber.report.variables.map((name) => [name, secretRef(name)]);
  const extraArgs = extraArguments(stored);
  const cwd = schedule?.cwd ?? profile.cwd;
  const adapterConfig = {
    model: requirePinnedModel(stored),
    thinking: profile.thinking ?? profile.thinking_levels[profile.model],
    cwd: cwd && expandTilde(cwd),
    promptTemplate: schedule && scrubber.text(schedule.prompt, 'promptTemplate'),
    extraArgs: extraArgs.length > 0 ? JSON.parse(scrubber.text(JSON.stringify(extraArgs), 'extraArgs')) : undefined,
    env: {
      ...(providers.length > 0 && { PAPERCLIP_PI_PROVIDERS: JSON.stringify(Object.fromEntries(providers)) }),
      ...Object.fromEntries([...keys, ...ownVariables(stored, scrubber)]),
    },
    timeoutSec: schedule?.timeout_seconds ?? profile.timeout_seconds ?? 0,
    graceSec: profile.grace_seconds,
  };
  for (const note of describeLosses(stored, [...CARRIED, ...Object.keys(RESOURCE_FLAGS)])) scrubber.note(note);
  for (const note of notes) scrubber.note(note);
  return asJson({ name: profile.name, adapterType: 'pi_local', adapterConfig, runtimeConfig });
}
