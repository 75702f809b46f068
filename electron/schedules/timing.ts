import { Cron } from 'croner';
import cronstrue from 'cronstrue';
import { messageOf } from '../../shared/problem.ts';
import type { Timing } from '../../shared/schedule.ts';
import { describeSeconds, type TimingPreview } from '../../shared/schedule-view.ts';

const PREVIEWED_RUNS = 3;

/** As in Vixie cron, a time with no `*` in it runs once on a day when daylight saving skips or repeats it. */
function cronOf(pattern: string, timezone: string | undefined): Cron {
  return new Cron(pattern, { timezone, mode: '5-or-6-parts', sloppyRanges: true, fixedTimeRule: 'no-wildcard' });
}

/** Nothing, for a schedule that runs only when it is woken. */
export function nextAfter({ every_seconds, cron, time_zone }: Timing, at: number): number | undefined {
  if (cron) return cronOf(cron, time_zone).nextRun(new Date(at))?.getTime();
  return every_seconds && at + every_seconds * 1000;
}

export function describeTiming({ every_seconds, cron, time_zone }: Timing): string {
  if (!cron) return every_seconds ? `Every ${describeSeconds(every_seconds).replace(/^1 /, '')}` : 'Only when woken';
  const zone = time_zone ? ` (${time_zone})` : '';
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true }) + zone;
  } catch {
    return cron + zone; // croner knows a few forms that cronstrue does not.
  }
}

export function previewTiming(timing: Timing, now: number, first = nextAfter(timing, now)): TimingPreview {
  const next: number[] = [];
  for (let at = first; at !== undefined && next.length < PREVIEWED_RUNS; at = nextAfter(timing, at)) next.push(at);
  return { when: describeTiming(timing), next };
}

/** Worded to follow the field's name. */
export function timingFault(timing: Timing, now: number): { field: keyof Timing; fault: string } | undefined {
  const { every_seconds, cron, time_zone } = timing;
  try {
    if (time_zone) new Intl.DateTimeFormat('en', { timeZone: time_zone });
  } catch {
    return { field: 'time_zone', fault: 'must be the name of a time zone, such as Europe/Berlin' };
  }
  if (!cron) return undefined;
  if (every_seconds) return { field: 'cron', fault: 'cannot be set together with an interval' };
  // croner would take a text with a colon for a single date.
  if (cron.includes(':') || !/^@|^\S+(\s+\S+){4,5}$/.test(cron))
    return { field: 'cron', fault: 'must have five parts (minute, hour, day, month, weekday), such as 0 9 * * 1-5' };
  try {
    return nextAfter(timing, now) ? undefined : { field: 'cron', fault: 'names a date that never comes' };
  } catch (error) {
    return { field: 'cron', fault: `is not valid: ${messageOf(error).replace(/^CronPattern: |\.$/g, '')}` };
  }
}
