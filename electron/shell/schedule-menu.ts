import type { MenuItemConstructorOptions, Notification } from 'electron';
import type { Place } from '../../shared/place.ts';
import { describeProblem, problemOf } from '../../shared/problem.ts';
import { describeState, type ScheduleView, scheduleId, schedulePlace } from '../../shared/schedule-view.ts';
import { headline } from '../../shared/text.ts';
import type { Schedules } from '../schedules/schedules.ts';
import { menuLabel } from './menu-label.ts';
import { notify } from './notifications.ts';

type Open = (place: Place) => void;

/** The whole menu is built anew whenever a turn starts or ends, and a screen has no room for more. */
const MAX_LISTED = 20;

function itemFor(schedules: Schedules, schedule: ScheduleView, open: Open): MenuItemConstructorOptions {
  const { profile, name, when, fields, isPaused, activity } = schedule;
  const show = (): void => open(schedulePlace(schedule));
  const attempt = (work: () => unknown) => (): void =>
    void Promise.try(work).catch((error) => notify(`Failed: ${name}`, describeProblem(problemOf(error)), show));
  const state = describeState(schedule);
  return {
    label: `${menuLabel(profile, 24)} · ${menuLabel(name, 24)}${state === 'On' ? '' : ` (${state.toLowerCase()})`}`,
    submenu: [
      { label: 'Wake Now', enabled: Boolean(fields), click: attempt(() => schedules.wake(schedule)) },
      ...(activity === 'idle' ? [] : [{ label: 'Stop', click: attempt(() => schedules.scheduler.stop(schedule)) }]),
      { label: isPaused ? 'Resume' : 'Pause', click: attempt(() => schedules.setPaused(schedule, !isPaused)) },
      { label: 'Show Runs', click: show },
      { type: 'separator' },
      { label: menuLabel(when, 60), enabled: false },
    ],
  };
}

/** One item, however many schedules and runs there are. */
export function scheduleItems(schedules: Schedules, open: Open): MenuItemConstructorOptions[] {
  const all = schedules.list();
  const troubled = all.filter(({ fields, pausedBecause }) => !fields || pausedBecause).length;
  const label = troubled > 0 ? `Schedules (${troubled} stopped)` : 'Schedules';
  const isCalm = ({ fields, pausedBecause, activity }: ScheduleView): number =>
    Number(Boolean(fields) && !pausedBecause && activity === 'idle');
  const listed = all.length > MAX_LISTED ? all.toSorted((a, b) => isCalm(a) - isCalm(b)).slice(0, MAX_LISTED) : all;
  const submenu = listed.map((schedule) => itemFor(schedules, schedule, open));
  if (listed.length < all.length)
    submenu.push({ type: 'separator' }, { label: `All ${all.length}…`, click: () => open({ section: 'schedules' }) });
  return all.length > 0 ? [{ label, submenu }] : [];
}

export function notifyOfSchedules({ scheduler }: Schedules, open: Open): void {
  /** Held, since a notification that is collected loses its click. Each schedule shows only its latest. */
  const shown = new Map<string, Notification | undefined>();
  scheduler.news.subscribe(({ lead, text, ...ref }) => {
    const id = scheduleId(ref);
    shown.get(id)?.close();
    shown.set(
      id,
      notify(`${lead}: ${ref.profile} · ${ref.name}`, headline(text, 200), () => open(schedulePlace(ref))),
    );
  });
}
