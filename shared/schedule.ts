import { z } from 'zod';
import { secondsSchema } from './profile.ts';

export const MAX_EVERY_SECONDS = 10 * 366 * 86_400;
/** For a schedule that sets none, in a profile that sets none. */
export const DEFAULT_RUN_SECONDS = 1800;

const amount = z.number().min(0);
const whole = z.int('must be a whole number');
const count = whole.min(0, 'must be at least 0');
const line = z.string().trim().min(1);

/** What a schedule's file and a window's form have in common. With no timing, it runs only when it is woken. */
export const scheduleFields = z.object({
  prompt: z.string().max(100_000, 'is longer than 100,000 characters').regex(/\S/, 'is empty'),
  every_seconds: whole.min(1, 'must be at least 1').max(MAX_EVERY_SECONDS, 'must be at most ten years').optional(),
  cron: line.max(200, 'must be at most 200 characters').optional(),
  time_zone: line.optional(),
  cwd: line.optional(),
  timeout_seconds: secondsSchema.optional(),
  approval_seconds: secondsSchema.optional(),
  run_cost: amount.optional(),
  run_tokens: count.optional(),
  daily_cost: amount.optional(),
  daily_tokens: count.optional(),
  rotate_runs: count.optional(),
  rotate_tokens: count.optional(),
  rotate_hours: amount.optional(),
});

export type ScheduleFields = z.output<typeof scheduleFields>;
export type Timing = Pick<ScheduleFields, 'every_seconds' | 'cron' | 'time_zone'>;

/** In tokens as well as dollars, since many gateways have no prices. A limit of 0 is off. */
export const DEFAULT_LIMITS = { run_cost: 1, run_tokens: 1_000_000, daily_cost: 5, daily_tokens: 5_000_000 };

export const SCHEDULE_DEFAULTS = {
  ...DEFAULT_LIMITS,
  approval_seconds: 300,
  rotate_runs: 200,
  rotate_tokens: 2_000_000,
  rotate_hours: 72,
};

export type Schedule = ScheduleFields & typeof SCHEDULE_DEFAULTS;
