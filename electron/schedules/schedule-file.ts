import { withoutUndefined } from '../../shared/fields.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import {
  DEFAULT_LIMITS,
  SCHEDULE_DEFAULTS,
  type Schedule,
  type ScheduleFields,
  scheduleFields,
  type Timing,
} from '../../shared/schedule.ts';
import { unknownValues, VALUE_NAMES } from '../../shared/schedule-template.ts';
import { type ScheduleRef, schedulePlace } from '../../shared/schedule-view.ts';
import { FORMAT } from '../home/files.ts';
import { validate } from '../platform/validate.ts';
import { parseToml, patchToml } from '../profiles/toml.ts';
import { describeTiming, timingFault } from './timing.ts';

export interface Definition {
  fields: Schedule;
  when: string;
  /** What is amiss but lets it run. */
  flaws: Problem[];
}

export const DEFAULT_NAME = 'heartbeat';

export function requireTiming(timing: Timing, now: number, path?: string): void {
  const found = timingFault(timing, now);
  if (!found) return;
  const message = `“${found.field}” ${found.fault}.`;
  throw new PierError(
    path
      ? { code: 'invalid', message: `${path}: ${message}`, hint: 'Correct it in that file.' }
      : { code: 'invalid', message, hint: 'Correct it and try again.', field: found.field },
  );
}

export function valuesProblem(prompt: string): Problem | undefined {
  const unknown = unknownValues(prompt);
  if (unknown.length === 0) return undefined;
  return {
    code: 'invalid',
    message: `Pier has no value for ${unknown.slice(0, 10).join(', ')}.`,
    hint: `It fills in ${VALUE_NAMES.join(', ')}. To keep braces as text, put a backslash before them.`,
    field: 'prompt',
  };
}

export function parseSchedule(ref: ScheduleRef, path: string, text: string, now: number): Definition {
  const place = schedulePlace(ref);
  const document = parseToml(path, text, place);
  const fields = { ...SCHEDULE_DEFAULTS, ...validate(scheduleFields, document, { path, place }) };
  requireTiming(fields, now, path);
  const flaws = Object.keys(document)
    .filter((field) => field !== 'format' && !Object.hasOwn(scheduleFields.shape, field))
    .map((field): Problem => {
      const message = `${path}: Pier does not know the field “${field}”.`;
      return { code: 'invalid', message, hint: 'It is kept, but has no effect.' };
    });
  return { fields, when: describeTiming(fields), flaws: flaws.concat(valuesProblem(fields.prompt) ?? []) };
}

/** The limits are written out, so that whoever opens the file sees them. */
export function newScheduleText({ prompt, every_seconds, cron, time_zone, ...rest }: ScheduleFields): string {
  const chosen = withoutUndefined(rest);
  const document = { format: FORMAT, every_seconds, cron, time_zone, prompt, ...DEFAULT_LIMITS, ...chosen };
  return patchToml(`format = ${FORMAT}\n`, document);
}
