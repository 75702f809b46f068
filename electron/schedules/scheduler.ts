import { randomUUID } from 'node:crypto';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { Schedule } from '../../shared/schedule.ts';
import { type Run, type ScheduleRef, scheduleId } from '../../shared/schedule-view.ts';
import type { Log } from '../home/log.ts';
import { MAX_TIMER_MS } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import { budgetFor, dayUsedUp, dayWarning, type RunBudget, spentToday } from './allowance.ts';
import type { Clock } from './clock.ts';
import { advance } from './due.ts';
import { type News, newsOf } from './news.ts';
import { cutOff, type Outcome, withEnding, withProgress, withRun } from './runs.ts';
import type { State } from './state.ts';
import type { Entry, ScheduleStore } from './store.ts';

export const MAX_AT_ONCE = 3;
/** Each takes a millisecond or so to record, and windows must be served in between. */
const DUE_AT_A_TIME = 12;
/** After a state could not be saved. */
const RETRY_MS = 60_000;

/** One run, for whoever carries it out. */
export interface Job extends ScheduleRef {
  schedule: Schedule;
  run: Run;
  subject: string;
  lastAt?: number;
  budget: RunBudget;
  stopped: AbortSignal;
  /** Recorded at once, so that it counts even if Pier is killed. */
  report(news: Partial<Run>): void;
  /** Tells the user that a daily limit is near. */
  warn(text: string): void;
}

interface Parts {
  store: ScheduleStore;
  clock: Clock;
  log: Log;
  conduct(job: Job): Promise<Outcome>;
}

/** Decides what runs when. All that it knows is in the schedules' files, besides which runs are under way. */
export class Scheduler {
  readonly changed = new Signal();
  readonly news = new Signal<[News & ScheduleRef]>();
  readonly #parts: Parts;
  readonly #live = new Map<string, { job: Job; stopper: AbortController; ended: Promise<void> }>();
  /** By schedule, why it cannot run although it is on. */
  readonly #obstacles = new Map<string, Problem>();
  #cancelTimer: (() => void) | undefined;
  #isClosed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isRunning(ref: ScheduleRef): boolean {
    return this.#live.has(scheduleId(ref));
  }

  obstacleOf(ref: ScheduleRef): Problem | undefined {
    return this.#obstacles.get(scheduleId(ref));
  }

  /** Call at start-up, after sleep and when a file may have changed. Between calls there is one timer at most. */
  check(): void {
    if (this.#isClosed) return;
    const { store, clock } = this.#parts;
    const now = clock.now();
    const troubled = new Map<Entry, Problem>();
    const each = (entries: Entry[], work: (entry: Entry) => void): void => {
      for (const entry of entries) {
        try {
          work(entry);
        } catch (error) {
          troubled.set(entry, problemOf(error));
        }
      }
    };

    const isDue = ({ definition, state: { isOn, due } }: Entry): unknown => definition && isOn && due && due.at <= now;
    const found = store.all();
    const postponed = new Set(found.filter(isDue).slice(DUE_AT_A_TIME));
    each(found, (entry) => postponed.has(entry) || this.#keepTime(entry, now));
    const entries = store.all();
    each(this.#waiting(entries), (entry) => this.#live.size < MAX_AT_ONCE && this.#start(entry, now));

    const times = entries.flatMap(({ definition, state: { due } }) =>
      definition && due && due.at > now ? due.at : [],
    );
    if (troubled.size > 0) times.push(now + RETRY_MS);
    else if (postponed.size > 0) times.push(now);
    this.#cancelTimer?.();
    if (times.length > 0)
      this.#cancelTimer = clock.after(Math.min(Math.min(...times) - clock.now(), MAX_TIMER_MS), () => this.check());

    for (const entry of entries) if (entry.problem && entry.state.isOn) troubled.set(entry, entry.problem);
    this.#announce(troubled);
    this.changed.emit();
  }

  /** A paused schedule runs once, and stays paused. */
  wake(ref: ScheduleRef): void {
    const { store, clock } = this.#parts;
    store.update(ref, ({ wake }) => ({ wake: { trigger: 'on_demand', at: wake?.at ?? clock.now() } }));
    this.check();
  }

  /** A run under way goes on. What was missed during a pause is not made up for. */
  setOn(ref: ScheduleRef, isOn: boolean): void {
    const fresh = { isOn, pausedBecause: undefined, due: undefined, failures: 0 };
    this.#parts.store.update(ref, (state) => (isOn ? (state.isOn ? {} : fresh) : { ...fresh, wake: undefined }));
    this.check();
  }

  /** Ends its run, and forgets a wake that waits. */
  async stop(ref: ScheduleRef): Promise<void> {
    const { store } = this.#parts;
    const live = this.#live.get(scheduleId(ref));
    if (store.find(ref)?.state.wake) store.update(ref, () => ({ wake: undefined }));
    live?.stopper.abort();
    await live?.ended;
    this.changed.emit();
  }

  close(): void {
    this.#cancelTimer?.();
    for (const { job, stopper } of this.#live.values()) {
      this.#end(job, cutOff('Pier quit'));
      stopper.abort();
    }
    this.#isClosed = true;
  }

  #keepTime(entry: Entry, now: number): void {
    const { store } = this.#parts;
    const { definition, state } = entry;
    const [last, ...earlier] = state.runs;
    if (last?.status === 'running' && !this.isRunning(entry))
      store.update(entry, () => ({ runs: [{ ...last, ...cutOff('Pier stopped unexpectedly') }, ...earlier] }));
    if (!definition || !state.isOn) return;
    const { due, trigger } = advance(definition.fields, state.due, now);
    if (due !== state.due)
      store.update(entry, ({ wake }) => ({ due, wake: wake ?? (trigger && { trigger, at: now }) }));
  }

  /** Whoever asked for a run is waiting for it, so those go first. */
  #waiting(entries: Entry[]): Entry[] {
    const isAsked = ({ state }: Entry): number => Number(state.wake?.trigger === 'on_demand');
    return entries
      .filter((entry) => entry.state.wake && !this.isRunning(entry))
      .sort((a, b) => isAsked(b) - isAsked(a) || (a.state.wake?.at ?? 0) - (b.state.wake?.at ?? 0));
  }

  #start({ profile, name, definition, state }: Entry, now: number): void {
    if (!definition || !state.wake) return;
    const { store, clock, conduct } = this.#parts;
    const { fields: schedule } = definition;
    const { runs, subject = randomUUID(), lastCompletedAt: lastAt } = state;
    const ref = { profile, name };
    const spent = spentToday(state, schedule.time_zone, now);
    const problem = dayUsedUp(schedule, spent);
    const run: Run = {
      ...{ id: randomUUID(), number: (runs[0]?.number ?? 0) + 1, trigger: state.wake.trigger, startedAt: now },
      ...{ status: problem ? 'limited' : 'running', tokens: 0, cost: 0, problem },
    };
    store.update(ref, (stored) => ({ ...withRun(stored, run), subject }));
    if (problem) return this.#tell(ref, state);

    const stopper = new AbortController();
    const job: Job = {
      ...{ ...ref, schedule, run, subject, lastAt, budget: budgetFor(schedule, spent), stopped: stopper.signal },
      report: (news) => this.#record(job, (stored) => withProgress(stored, news, schedule, clock.now())),
      warn: (text) => this.news.emit({ ...ref, lead: 'Near a limit', text }),
    };
    const ended = conduct(job)
      .catch((error): Outcome => ({ status: 'failed', problem: problemOf(error) }))
      .then((outcome) => {
        this.#live.delete(scheduleId(ref));
        const warning = dayWarning(schedule, spent, outcome);
        if (warning) job.warn(warning);
        this.#end(job, outcome);
        this.check();
      });
    this.#live.set(scheduleId(ref), { job, stopper, ended });
  }

  #end(job: Job, outcome: Outcome): void {
    const before = this.#parts.store.find(job)?.state;
    this.#record(job, (state) => withEnding(state, outcome, job.schedule, this.#parts.clock.now()));
    if (before && !this.#isClosed) this.#tell(job, before);
  }

  #record(job: Job, change: (state: State) => State): void {
    if (this.#isClosed) return;
    try {
      this.#parts.store.update(job, (state) => (state.runs[0]?.id === job.run.id ? change(state) : {}));
    } catch (error) {
      this.#parts.log(error);
    }
    this.changed.emit();
  }

  #tell({ profile, name }: ScheduleRef, before: State): void {
    const after = this.#parts.store.find({ profile, name })?.state;
    const news = after && newsOf(before, after);
    if (news) this.news.emit({ profile, name, ...news });
  }

  /** Each is told of once, for as long as it lasts. */
  #announce(troubled: Map<Entry, Problem>): void {
    const known = new Set(this.#obstacles.keys());
    this.#obstacles.clear();
    for (const [{ profile, name }, problem] of troubled) {
      const id = scheduleId({ profile, name });
      this.#obstacles.set(id, problem);
      if (!known.has(id)) this.news.emit({ profile, name, lead: 'Schedule cannot run', text: problem.message });
    }
  }
}
