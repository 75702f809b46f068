import type { Timing } from '../../shared/schedule.ts';
import type { Trigger } from '../../shared/schedule-view.ts';
import type { State } from './state.ts';
import { nextAfter } from './timing.ts';

/** Later than this, Pier was asleep or not running. */
const LATE_MS = 60_000;
/** A clock that is set back by less is waited for, so that no time runs twice. Past it, the old time was wrong. */
const CORRECTION_MS = 3 * 3_600_000;

type Due = State['due'];

/** When a schedule that is on is next due, and the one wake that stands for all the times that have passed. */
export function advance(timing: Timing, due: Due, now: number): { due: Due; trigger?: Trigger } {
  const { every_seconds, cron, time_zone } = timing;
  const key = cron ? `${cron} ${time_zone ?? ''}`.trim() : String(every_seconds);
  const after = (from: number): Due => {
    const at = nextAfter(timing, from);
    return at === undefined ? undefined : { at, timing: key, plannedAt: now };
  };
  if (due?.timing !== key || now < due.plannedAt - (cron ? CORRECTION_MS : 0)) return { due: after(now) };
  if (now < due.at) return { due };
  if (now - due.at > LATE_MS) return { due: after(now), trigger: 'catch_up' };
  // Counted from when it was due, an interval does not drift.
  const inStep = after(due.at);
  return { due: inStep && inStep.at > now ? inStep : after(now), trigger: 'timer' };
}
