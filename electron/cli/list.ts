import type { Client } from '../../shared/client.ts';
import { describeSource } from '../../shared/install.ts';
import type { Problem } from '../../shared/problem.ts';
import { describeState, RUN_LABELS } from '../../shared/schedule-view.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Topics } from '../../shared/topics.ts';
import { connect } from './connect.ts';
import { note, noteProblem, printJson, printTable } from './output.ts';

export const LISTS = ['gateways', 'profiles', 'bundles', 'installs', 'conversations', 'schedules'] as const;

type List = (typeof LISTS)[number];

interface Table<Entry> {
  head: string[];
  row(entry: Entry, settings: Settings): string[];
  problems?(entry: Entry): Problem[];
}

const TABLES: { [L in List]: Table<Topics[L][number]> } = {
  gateways: {
    head: ['ID', 'URL', 'API', 'KEY', 'MODELS'],
    row: ({ id, baseUrl, api, key, models }) => [
      id,
      baseUrl,
      api,
      key,
      models.length > 3 ? `${models.length} models` : models.map((model) => model.id).join(', '),
    ],
    problems: ({ problems }) => problems,
  },
  profiles: {
    head: ['NAME', 'MODEL', 'PI', 'PERMISSIONS', 'FOLDER'],
    row: ({ name, model, pi, permissions, cwd }, { profile }) => [
      name === profile ? `${name} (default)` : name,
      model,
      pi ?? 'default',
      permissions,
      cwd ?? '',
    ],
    problems: ({ problems }) => problems,
  },
  bundles: {
    head: ['ID', 'REFRESHED', 'PROFILES', 'GATEWAYS', 'SOURCE'],
    row: ({ id, refreshedAt, profiles, gateways, origin }) => [
      id,
      new Date(refreshedAt).toLocaleString(),
      profiles.join(', '),
      gateways.join(', '),
      origin.label,
    ],
  },
  installs: {
    head: ['VERSION', 'SOURCE', 'STATE', 'PIN'],
    row: (install) => [
      install.version || '?',
      describeSource(install),
      [install.isDefault && 'default', install.problem ? 'unusable' : 'ready'].filter(Boolean).join(', '),
      install.id,
    ],
    problems: ({ problem }) => (problem ? [problem] : []),
  },
  conversations: {
    head: ['ID', 'UPDATED', 'PROFILE', 'STATE', 'TITLE'],
    row: ({ id, updatedAt, profile, state, title }) => [
      id,
      new Date(updatedAt).toLocaleString(),
      profile || '(terminal)',
      state,
      title,
    ],
  },
  schedules: {
    head: ['PROFILE', 'NAME', 'STATE', 'WHEN', 'NEXT RUN', 'LAST RUN'],
    row: (schedule) => [
      schedule.profile,
      schedule.name,
      [describeState(schedule), schedule.pausedBecause ?? []].flat().join(': '),
      schedule.when,
      schedule.nextAt ? new Date(schedule.nextAt).toLocaleString() : '',
      schedule.lastRun ? RUN_LABELS[schedule.lastRun.status] : '',
    ],
    problems: ({ problems }) => problems,
  },
};

function read(client: Client, what: List): Promise<unknown[]> {
  if (what === 'installs') return client.call('installs.scan', {});
  return what === 'conversations' ? client.call('history.list', {}) : client.read(what);
}

export async function list(what: List, { json }: { json?: boolean }): Promise<void> {
  const client = await connect();
  const entries = await read(client, what);
  const settings = await client.read('settings');
  const table: Table<unknown> = TABLES[what];
  for (const problem of entries.flatMap((entry) => table.problems?.(entry) ?? [])) noteProblem(problem);
  if (json) printJson(entries);
  else if (entries.length === 0) note(`There are no ${what} yet.`);
  else printTable([table.head, ...entries.map((entry) => table.row(entry, settings))]);
}
