import { z } from 'zod';
import { nameSchema } from '../name.ts';
import { scheduleFields } from '../schedule.ts';
import type { Run, ScheduleView, TimingPreview } from '../schedule-view.ts';
import { method } from './method.ts';

const ref = z.object({ profile: nameSchema, name: nameSchema });
/** A profile's only schedule needs no name. */
const looseRef = ref.partial({ name: true });
const field = scheduleFields.keyof();

export const scheduleMethods = {
  'schedules.add': method<ScheduleView>()(
    'anyone',
    looseRef.extend({ ...scheduleFields.shape, isPaused: z.boolean().default(false) }),
  ),
  /** A field that is left out stays as it is stored, and one in `unset` goes back to its default. */
  'schedules.edit': method<ScheduleView>()(
    'windows',
    ref.extend({ ...scheduleFields.partial().shape, unset: z.array(field).default([]) }),
  ),
  'schedules.pause': method<ScheduleView>()('anyone', looseRef.extend({ isPaused: z.boolean() })),
  /** The token undoes it. */
  'schedules.remove': method<{ id: string; token: string }>()('anyone', looseRef),
  /** With no name, it wakes the profile's only schedule, or else those that are on. `wait` returns after their runs. */
  'schedules.wake': method<{ id: string; run?: Run }[]>()(
    'anyone',
    looseRef.extend({ wait: z.boolean().default(false) }),
  ),
  'schedules.stop': method()('windows', ref),
  /** Newest first. */
  'schedules.runs': method<Run[]>()('anyone', looseRef),
  /** `first` is when the next run is due, if that is settled already. */
  'schedules.preview': method<TimingPreview>()(
    'anyone',
    scheduleFields.pick({ every_seconds: true, cron: true, time_zone: true }).extend({ first: z.number().optional() }),
  ),
};
