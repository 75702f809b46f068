import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { pathToFileURL } from 'node:url';
import type { GatewayView } from '../../shared/gateway.ts';
import { describeSource, type Install } from '../../shared/install.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { ProfileView } from '../../shared/profile.ts';
import { describeState, RUN_LABELS, type ScheduleView, scheduleId } from '../../shared/schedule-view.ts';
import { counted } from '../../shared/text.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import type { Core } from '../core.ts';
import { readLogTail } from '../home/log.ts';
import { hasDisplay } from '../platform/electron-flags.ts';
import { scrub } from '../secrets/scrub.ts';
import { outlineFault } from './faults.ts';
import { describeVersions } from './versions.ts';

// Each fact is picked by name, so a field that a view gains later stays out of the report.

const LOG_ENTRIES = 50;

type Fact = string | false | 0 | undefined;

function entry(name: string, facts: Fact[], problems: (Problem | undefined)[] = []): string[] {
  return [
    `${name}: ${facts.filter(Boolean).join(', ')}`,
    ...problems.flatMap((problem) => (problem ? `  ! ${outlineFault(problem.message, problem.details)}` : [])),
  ];
}

async function outlineApp({ home, keychain, settings, recents }: Core, hotkeyProblem?: Problem): Promise<string[]> {
  await keychain.probed;
  const { value, problem } = settings.read();
  const { XDG_CURRENT_DESKTOP, XDG_SESSION_TYPE } = process.env;
  const hotkeyState = hasDisplay() && !hotkeyProblem ? 'registered' : 'not registered';
  return [
    describeVersions(),
    ...entry('Process', [`${process.pid}`, `up for ${counted(Math.round(process.uptime() / 60), 'minute')}`]),
    ...entry('Display', hasDisplay() ? ['yes', XDG_CURRENT_DESKTOP, XDG_SESSION_TYPE] : ['none']),
    ...entry('Data folder', [home.path], [problem, recents.read().problem]),
    ...entry('Keychain', [keychain.fault ? `unavailable (${keychain.fault})` : 'available'], [keychain.problem]),
    ...entry('Hotkey', [value.hotkey, hotkeyState], [hotkeyProblem]),
  ];
}

function outlineInstall(install: Install): string[] {
  const { version, isDefault, path, problem } = install;
  return entry(`pi ${version || '?'}`, [describeSource(install), isDefault && 'default', path], [problem]);
}

function outlineGateway({ id, baseUrl, api, key, models, headers, problems }: GatewayView): string[] {
  const headerNames = headers.map(({ name }) => name).join(' ');
  const facts = [
    baseUrl,
    api,
    counted(models.length, 'model'),
    `key (${key})`,
    headerNames && `headers (${headerNames})`,
  ];
  return entry(id, facts, problems);
}

function outlineProfile(profile: ProfileView): string[] {
  const lists = {
    fallback: profile.fallback_models,
    extension: profile.extensions,
    package: profile.packages,
    skill: profile.skills,
    'MCP server': profile.mcp,
    'HTTP tool': profile.http_tools,
  };
  const facts = [
    profile.model,
    `pi ${profile.pi ?? 'default'}`,
    `permissions ${profile.permissions}`,
    profile.guard && 'guarded',
    profile.sandbox && 'sandboxed',
    profile.ssh && 'remote',
    profile.budget && 'budget',
    profile.follow_pi && 'follows your pi',
    ...Object.entries(lists).map(([noun, { length }]) => length && counted(length, noun)),
  ];
  return entry(profile.name, profile.isReadable ? facts : ['unreadable'], profile.problems);
}

function outlineSchedule(schedule: ScheduleView): string[] {
  const { when, lastRun, problems } = schedule;
  const facts = [describeState(schedule), when, lastRun && `last run: ${RUN_LABELS[lastRun.status]}`];
  return entry(scheduleId(schedule), facts, problems);
}

/** The folder's name is usually the user's. pi also spells it with dashes, in the names of its session folders. */
function shortenHome(text: string): string {
  const spellings = [homedir(), realpathSync(homedir())]
    .filter((folder) => folder.length > 1)
    .flatMap((folder) => [folder, pathToFileURL(folder).pathname, folder.replace(/[\\/:]/g, '-')])
    .sort((one, other) => other.length - one.length)
    .map((spelling) => spelling.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return spellings.length > 0 ? text.replace(new RegExp(`(?:${spellings.join('|')})(?!\\w)`, 'g'), '~') : text;
}

/** What someone needs to help with a fault, fit to be pasted in public. */
export async function diagnosticsReport(core: Core, hotkeyProblem?: Problem): Promise<string> {
  const { installs, gateways, gatewayDesk, profiles, schedules, supervisor, secrets, home } = core;
  const sections: Record<string, () => string[] | Promise<string[]>> = {
    Pier: () => outlineApp(core, hotkeyProblem),
    Installs: async () => (await installs.all.list()).flatMap(outlineInstall),
    Gateways: () => gateways.list().map(gatewayDesk.view).flatMap(outlineGateway),
    Profiles: () => profiles.names().flatMap((name) => outlineProfile(profiles.view(name))),
    Schedules: () => schedules.list().flatMap(outlineSchedule),
    Processes: () => supervisor.processes.flatMap(({ pid, profile, state }) => entry(`${pid}`, [profile, state])),
    Log: () => readLogTail(home, LOG_ENTRIES),
  };
  const texts = Object.entries(sections).map(async ([title, read]) => {
    // It is wanted most when something is broken.
    const lines = await Promise.try(read).catch((error) => entry(title, ['could not be read'], [problemOf(error)]));
    return `## ${title}\n${lines.join('\n') || 'None'}\n`;
  });
  return revealHidden(shortenHome(scrub((await Promise.all(texts)).join('\n'), secrets.known)));
}
