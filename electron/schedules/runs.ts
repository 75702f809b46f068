// What a run's start, progress and end do to its schedule's state.
import type { Schedule } from '../../shared/schedule.ts';
import { dayIn } from '../../shared/schedule-template.ts';
import { isFailure, type Run } from '../../shared/schedule-view.ts';
import { dayUsedUp, spentToday } from './allowance.ts';
import type { State } from './state.ts';

export const KEPT_RUNS = 100;
const FAILURES_TO_PAUSE = 3;

export type Outcome = Partial<Run> & Pick<Run, 'status'>;

export function cutOff(cause: string): Outcome {
  const hint = 'The next run carries on in the same conversation.';
  return { status: 'interrupted', problem: { code: 'crashed', message: `${cause} during this run.`, hint } };
}

/** The wakes of a day that is used up would push every real run out of the list. */
function listed(run: Run, runs: Run[]): Run[] {
  const wasTurnedAway = (one?: Run): boolean => one?.status === 'limited' && !one.conversation;
  const earlier = wasTurnedAway(run) && wasTurnedAway(runs[0]) ? runs.slice(1) : runs;
  return [run, ...earlier].slice(0, KEPT_RUNS);
}

export function withRun({ runs }: State, run: Run): Partial<State> {
  return { wake: undefined, runs: listed(run, runs) };
}

/** `news` has the run's totals so far. */
export function withProgress(state: State, news: Partial<Run>, { time_zone }: Schedule, now: number): State {
  const [before, ...earlier] = state.runs;
  if (!before) return state;
  const run = { ...before, ...news };
  const { tokens, cost } = spentToday(state, time_zone, now);
  const spent = {
    day: dayIn(time_zone, now),
    tokens: tokens + run.tokens - before.tokens,
    cost: cost + run.cost - before.cost,
  };
  return { ...state, spent, runs: listed(run, earlier) };
}

export function withEnding(before: State, outcome: Outcome, schedule: Schedule, now: number): State {
  const { status } = outcome;
  const state = withProgress(before, { ...outcome, endedAt: now }, schedule, now);
  const [run] = state.runs;
  if (status === 'completed') return { ...state, failures: 0, lastCompletedAt: run?.startedAt };
  if (status === 'interrupted' || !run) return state;
  // The turn knows only the smaller of the two limits, and calls it the run's.
  if (status === 'limited')
    run.problem = dayUsedUp(schedule, spentToday(state, schedule.time_zone, now)) ?? run.problem;

  // A time that passed meanwhile would only try the same thing again at once.
  const wake = state.wake?.trigger === 'on_demand' ? state.wake : undefined;
  const failures = state.failures + Number(isFailure(status));
  if (!state.isOn || failures < FAILURES_TO_PAUSE) return { ...state, wake, failures };
  return { ...state, wake, failures, isOn: false, due: undefined, pausedBecause: `${failures} runs in a row failed` };
}
