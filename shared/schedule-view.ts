// Apart from the schemas, which the command line should not have to load.
import type { Ending } from './events.ts';
import type { Place } from './place.ts';
import type { Problem } from './problem.ts';
import type { Receipt } from './receipts.ts';
import type { Schedule } from './schedule.ts';
import { counted } from './text.ts';

export interface ScheduleRef {
  profile: string;
  name: string;
}

/** A name holds no slash. */
export const scheduleId = ({ profile, name }: ScheduleRef): string => `${profile}/${name}`;
export const schedulePlace = (ref: ScheduleRef): Place => ({ section: 'schedules', id: scheduleId(ref) });

export const TRIGGERS = ['timer', 'catch_up', 'on_demand'] as const;
export type Trigger = (typeof TRIGGERS)[number];

export type RunStatus = Ending['status'] | 'running' | 'limited' | 'interrupted' | 'skipped';

export const RUN_LABELS: Record<RunStatus, string> = {
  running: 'Running',
  completed: 'Completed',
  failed: 'Failed',
  timed_out: 'Timed out',
  aborted: 'Stopped',
  limited: 'Stopped at a limit',
  interrupted: 'Cut off',
  skipped: 'Skipped',
};

export const isFailure = (status: RunStatus): boolean => status === 'failed' || status === 'timed_out';

export interface Run {
  id: string;
  /** Counted from 1. */
  number: number;
  trigger: Trigger;
  status: RunStatus;
  /** Milliseconds since the epoch. */
  startedAt: number;
  endedAt?: number;
  tokens: number;
  /** In dollars, and 0 for a model with no prices. */
  cost: number;
  conversation?: string;
  /** The first line of its last reply. */
  text?: string;
  receipts?: Receipt[];
  proposals?: string[];
  /** How many approvals nobody answered. */
  unanswered?: number;
  problem?: Problem;
}

export interface ScheduleView extends ScheduleRef {
  id: string;
  path: string;
  /** Left out while its file cannot be read, and then the first problem says why. */
  fields?: Schedule;
  /** Its timing in words. */
  when: string;
  activity: 'idle' | 'waiting' | 'running';
  isPaused: boolean;
  /** Set if Pier paused it. */
  pausedBecause?: string;
  nextAt?: number;
  today: { tokens: number; cost: number };
  lastRun?: Run;
  problems: Problem[];
}

export interface TimingPreview {
  when: string;
  /** Milliseconds since the epoch. */
  next: number[];
}

export const TIME_UNITS = { second: 1, minute: 60, hour: 3600, day: 86_400 };
export type TimeUnit = keyof typeof TIME_UNITS;

/** In the largest unit that leaves a whole number. */
export function inUnits(seconds: number): { count: number; unit: TimeUnit } {
  const unit = (Object.keys(TIME_UNITS) as TimeUnit[]).findLast((name) => seconds % TIME_UNITS[name] === 0) ?? 'second';
  return { count: seconds / TIME_UNITS[unit], unit };
}

export function describeSeconds(seconds: number): string {
  const { count, unit } = inUnits(seconds);
  return counted(count, unit);
}

export function describeState({ fields, activity, isPaused }: ScheduleView): string {
  if (activity !== 'idle') return activity === 'running' ? 'Running' : 'Waiting';
  if (!fields) return 'Broken';
  return isPaused ? 'Paused' : 'On';
}
