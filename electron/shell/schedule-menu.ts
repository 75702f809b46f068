import type { MenuItemConstructorOptions, Notification } from 'electron';
import { headline } from '../../shared/conversation.ts';
import { describeProblem, type Place, problemOf } from '../../shared/problem.ts';
import { describeState, type ScheduleView, scheduleId, schedulePlace } from '../../shared/schedule-view.ts';
import type { Schedules } from '../schedules/schedules.ts';
import { menuLabel } from './menu-label.ts';
import { notify } from './notifications.ts';

type Open = (place: Place) => void;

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
  return all.length > 0 ? [{ label, submenu: all.map((schedule) => itemFor(schedules, schedule, open)) }] : [];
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
