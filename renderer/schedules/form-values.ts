// Between a schedule's fields and the texts of its form.
import { SCHEDULE_DEFAULTS, type Schedule, type ScheduleFields, type Timing } from '../../shared/schedule.ts';
import { inUnits, TIME_UNITS, type TimeUnit } from '../../shared/schedule-view.ts';

export const NUMBERS = [...Object.keys(SCHEDULE_DEFAULTS), 'timeout_seconds'] as NumberName[];

export type NumberName = keyof typeof SCHEDULE_DEFAULTS | 'timeout_seconds';
export type Kind = 'interval' | 'cron' | 'woken';
export type Values = Record<NumberName | 'prompt' | 'count' | 'cron' | 'time_zone' | 'cwd', string> & {
  kind: Kind;
  unit: TimeUnit;
};

export const NEW_SCHEDULE: Schedule = { ...SCHEDULE_DEFAULTS, prompt: '', every_seconds: 3600 };

export function valuesOf(schedule: Schedule): Values {
  const { prompt, every_seconds, cron, time_zone = '', cwd = '' } = schedule;
  const { count, unit } = inUnits(every_seconds ?? 3600);
  const numbers = Object.fromEntries(NUMBERS.map((name) => [name, String(schedule[name] || '')]));
  return {
    ...(numbers as Record<NumberName, string>),
    ...{ prompt, time_zone, cwd, unit, count: String(count), cron: cron ?? '0 9 * * 1-5' },
    kind: cron ? 'cron' : every_seconds ? 'interval' : 'woken',
  };
}

export function timingOf({ kind, count, unit, cron, time_zone }: Values): Timing {
  return {
    every_seconds: kind === 'interval' ? Math.round(Number(count) * TIME_UNITS[unit]) : undefined,
    cron: kind === 'cron' ? cron : undefined,
    time_zone: time_zone.trim() || undefined,
  };
}

/** An empty limit is off, and an empty time has its default. */
export function fieldsOf(values: Values): ScheduleFields {
  const numbers = NUMBERS.map((name) => [
    name,
    !values[name] && name.endsWith('_seconds') ? undefined : Number(values[name]),
  ]);
  return {
    prompt: values.prompt,
    cwd: values.cwd.trim() || undefined,
    ...timingOf(values),
    ...Object.fromEntries(numbers),
  };
}

/** Only what differs is sent, so that a save leaves the rest of the file as it was written. */
export function changesFrom(
  stored: Schedule,
  values: Values,
): Partial<ScheduleFields> & { unset: (keyof ScheduleFields)[] } {
  const changes = Object.entries(fieldsOf(values)).filter(([name, value]) => value !== stored[name as keyof Schedule]);
  const unset = changes.flatMap(([name, value]) => (value === undefined ? (name as keyof ScheduleFields) : []));
  return { ...Object.fromEntries(changes), unset };
}
