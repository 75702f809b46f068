// A bundle's heartbeat as a schedule of a profile.
import { existsSync } from 'node:fs';
import { freeName } from '../../shared/name.ts';
import { problemOf } from '../../shared/problem.ts';
import { MAX_EVERY_SECONDS, type ScheduleFields, scheduleFields } from '../../shared/schedule.ts';
import { schedulePlace } from '../../shared/schedule-view.ts';
import { headline } from '../../shared/text.ts';
import { readText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import type { Bundle } from '../imports/bundle.ts';
import type { Write } from '../imports/transaction.ts';
import { parseToml, patchToml } from '../profiles/toml.ts';
import { DEFAULT_NAME, newScheduleText, valuesProblem } from './schedule-file.ts';
import { scheduleFile, scheduleNames, stateFile } from './store.ts';
import { describeTiming } from './timing.ts';

const DEFAULT_PROMPT = 'You are {{agent.name}}. Carry on with your work.';
const SHOWN_CHARACTERS = 300;

type Offered = Pick<ScheduleFields, 'prompt' | 'every_seconds'>;

/** What a bundle last put into a profile, and under which name. */
export interface ScheduleShare extends Offered {
  name: string;
}

interface Merged {
  share?: ScheduleShare;
  writes: Write[];
  notes: string[];
}

function describe(offered: Offered): string[] {
  const prompt = headline(offered.prompt.replace(/\s+/g, ' '), SHOWN_CHARACTERS);
  return [
    `${describeTiming(offered)}, with the prompt “${prompt}”`,
    valuesProblem(offered.prompt)?.message ?? [],
  ].flat();
}

function add(home: Home, profile: string, offered: Offered): Merged {
  const ref = { profile, name: freeName(DEFAULT_NAME, scheduleNames(home, profile)) };
  const stale = stateFile(home, ref); // Of a file that was deleted by hand, and perhaps switched on.
  return {
    share: { name: ref.name, ...offered },
    writes: [
      ...(existsSync(stale) ? [{ path: stale }] : []),
      { path: scheduleFile(home, ref), content: newScheduleText(offered), expected: null },
    ],
    notes: [[`The profile “${profile}” gets the schedule “${ref.name}”, paused.`, ...describe(offered)].join(' ')],
  };
}

function update(home: Home, profile: string, { name, ...base }: ScheduleShare, offered?: Offered): Merged {
  const ref = { profile, name };
  const path = scheduleFile(home, ref);
  const text = readText(path);
  const share = offered && { name, ...offered };
  const changed = (['prompt', 'every_seconds'] as const).filter((field) => base[field] !== offered?.[field]);
  if (text === undefined || changed.length === 0) return { share, writes: [], notes: [] };

  const title = `schedule “${name}” of the profile “${profile}”`;
  if (!offered) {
    return text === newScheduleText(base)
      ? { writes: [{ path, expected: text }, { path: stateFile(home, ref) }], notes: [`The ${title} is removed.`] }
      : { writes: [], notes: [`You have edited the ${title}, so it stays.`] };
  }
  const ours = parseToml(path, text, schedulePlace(ref));
  const own = changed.filter((field) => ours[field] !== base[field] || (field === 'every_seconds' && ours.cron));
  const taken = changed.filter((field) => !own.includes(field));
  const document = { ...ours, ...Object.fromEntries(taken.map((field) => [field, offered[field]])) };
  const notes = own.map((field) => `Your own “${field}” in the ${title} stays.`);
  if (taken.length === 0) return { share, writes: [], notes };
  notes.push([`The ${title} changes.`, ...describe(scheduleFields.safeParse(document).data ?? offered)].join(' '));
  return { share, writes: [{ path, content: patchToml(text, document), expected: text }], notes };
}

/** Nothing is written yet. What the user has edited or removed stays so, and nothing here switches a schedule on. */
export function mergeSchedule(
  home: Home,
  profile: string,
  base: ScheduleShare | undefined,
  heartbeat: Bundle['heartbeat'],
): Merged {
  const { prompt = DEFAULT_PROMPT, intervalSeconds } = heartbeat ?? {};
  const every_seconds = intervalSeconds && Math.min(Math.ceil(intervalSeconds), MAX_EVERY_SECONDS);
  const offered = heartbeat && { prompt, every_seconds };
  const untouched = (note: string): Merged => ({ share: base, writes: [], notes: [note] });
  const fault = offered && scheduleFields.safeParse(offered).error?.issues[0]?.message;
  if (fault) return untouched(`The heartbeat is left out, because its prompt template ${fault}.`);
  if (!base) return offered ? add(home, profile, offered) : { writes: [], notes: [] };
  try {
    return update(home, profile, base, offered);
  } catch (error) {
    return untouched(`${problemOf(error).message} That schedule stays as it is.`);
  }
}
