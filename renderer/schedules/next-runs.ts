import type { Timing } from '../../shared/schedule.ts';
import type { TimingPreview } from '../../shared/schedule-view.ts';
import { pier } from '../pier.ts';
import { useAnswer } from '../ui/use-answer.ts';

/** In this machine's time zone, whichever the schedule has. */
export function moment(at: number): string {
  const date = new Date(at);
  const today = new Date();
  const time = { hour: 'numeric', minute: '2-digit' } as const;
  if (date.toDateString() === today.toDateString()) return `Today, ${date.toLocaleString(undefined, time)}`;
  const year = date.getFullYear() === today.getFullYear() ? undefined : 'numeric';
  return date.toLocaleString(undefined, { weekday: 'short', month: 'short', day: 'numeric', year, ...time });
}

/** A line breaks only between them. */
export const listMoments = (times: number[]): string =>
  [...new Set(times.map((at) => moment(at).replaceAll(' ', '\u00a0')))].join(' · ');

export function useNextRuns(
  { every_seconds, cron, time_zone }: Timing,
  first?: number,
): ReturnType<typeof useAnswer<TimingPreview>> {
  const input = { every_seconds, cron, time_zone, first };
  return useAnswer(() => pier.call('schedules.preview', input), JSON.stringify(input));
}
