import { cpSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Home } from '../../electron/home/home.ts';
import { MAX_TIMER_MS } from '../../electron/platform/async.ts';
import { KEPT_RUNS, type Outcome } from '../../electron/schedules/runs.ts';
import { newScheduleText, parseSchedule } from '../../electron/schedules/schedule-file.ts';
import { type Job, MAX_AT_ONCE, Scheduler } from '../../electron/schedules/scheduler.ts';
import { ScheduleStore, scheduleFile, schedulesFolder, stateFile } from '../../electron/schedules/store.ts';
import { describeTiming, timingFault } from '../../electron/schedules/timing.ts';
import { fillTemplate, unknownValues } from '../../shared/schedule-template.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const BERLIN = 'Europe/Berlin';

/** As on a real machine, timers follow the time spent awake, and the date can jump without them. */
class TestClock {
  date: number;
  awake = 0;
  fired = 0;
  timers = new Set<{ at: number; task(): void }>();

  now = () => this.date;

  after(ms: number, task: () => void) {
    expect(ms).toBeLessThanOrEqual(MAX_TIMER_MS);
    const timer = { at: this.awake + Math.max(ms, 1), task };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  async pass(ms: number) {
    const end = this.awake + ms;
    for (;;) {
      await setImmediate();
      const timer = [...this.timers].find(({ at }) => at <= end);
      this.date += (timer?.at ?? end) - this.awake;
      this.awake = timer?.at ?? end;
      if (!timer) return;
      this.timers.delete(timer);
      this.fired++;
      timer.task();
    }
  }
}

function setUp(start = '2027-01-04T00:00Z') {
  const home = new Home(mkdtempSync(join(tmpdir(), 'pier-schedules-')));
  onTestFinished(() => rmSync(home.path, { recursive: true }));
  const clock = Object.assign(new TestClock(), { date: Date.parse(start) });
  const held: ((outcome: Outcome) => void)[] = [];
  const world = {
    ...{ home, clock, store: new ScheduleStore(home, clock), jobs: [] as Job[], news: [] as string[] },
    scheduler: undefined as Scheduler,
    /** With none, a run lasts until `finish`. */
    outcome: { status: 'completed' } as Outcome | undefined,
    times: () => world.jobs.map(({ run }) => new Date(run.startedAt).toISOString().slice(5, 16)),
    async finish(outcome: Outcome = { status: 'completed' }) {
      held.shift()(outcome);
      await setImmediate();
    },
    add(fields: object, profile = 'p') {
      const ref = { profile, name: 'beat' };
      mkdirSync(schedulesFolder(home, profile), { recursive: true });
      writeFileSync(scheduleFile(home, ref), newScheduleText({ prompt: 'Go.', ...fields }));
      world.scheduler.setOn(ref, true);
      return ref;
    },
    restart() {
      clock.timers.clear();
      const conduct = async (job: Job) => {
        world.jobs.push(job);
        return world.outcome ?? new Promise<Outcome>((resolve) => held.push(resolve));
      };
      world.scheduler = new Scheduler({ store: new ScheduleStore(home, clock), clock, log: expect.fail, conduct });
      world.scheduler.news.subscribe(({ lead }) => world.news.push(lead));
      world.scheduler.check();
    },
  };
  world.restart();
  return world;
}

describe('time', () => {
  test('an interval keeps step, and nothing happens between runs or while paused', async () => {
    const { add, clock, times, scheduler, news } = setUp();
    expect(clock.timers.size).toBe(0);
    const ref = add({ every_seconds: 3600 });
    await clock.pass(3.5 * HOUR);
    expect(times()).toEqual(['01-04T01:00', '01-04T02:00', '01-04T03:00']);
    expect([clock.fired, news]).toEqual([3, []]);

    scheduler.setOn(ref, false);
    expect(clock.timers.size).toBe(0);
    await clock.pass(DAY);
    scheduler.setOn(ref, true);
    await clock.pass(HOUR);
    expect(times().slice(3)).toEqual(['01-05T04:30']);
  });

  test('wakes during a run merge into one', async () => {
    const world = setUp();
    world.outcome = undefined;
    const ref = world.add({ every_seconds: 60 });
    await world.clock.pass(10.5 * MINUTE);
    for (let count = 0; count < 3; count++) world.scheduler.wake(ref);
    expect(world.jobs).toHaveLength(1);
    await world.finish();
    await world.finish();
    expect(world.jobs.map(({ run }) => run.trigger)).toEqual(['timer', 'on_demand']);
  });

  test.each([
    ['sleep', { every_seconds: 3600 }, '01-07T01:40'],
    ['downtime', { every_seconds: 3600 }, '01-07T01:40'],
    ['sleep', { cron: '0 * * * *', time_zone: 'UTC' }, '01-07T01:00'],
    ['downtime', { cron: '0 * * * *', time_zone: 'UTC' }, '01-07T01:00'],
  ])('after %s there is one catch-up: %o', async (gap, timing, next) => {
    const world = setUp();
    world.add(timing);
    world.clock.date += 3 * DAY + 40 * MINUTE;
    if (gap === 'sleep') world.scheduler.check();
    else world.restart();
    await world.clock.pass(HOUR);
    expect(world.times()).toEqual(['01-07T00:40', next]);
    expect(world.jobs.map(({ run }) => run.trigger)).toEqual(['catch_up', 'timer']);
  });

  // Berlin's clocks change at 01:00 UTC on 28 March and 31 October 2027.
  test.each([
    ['30 2 * * *', '03-27T00:00', 72, ['03-27T01:30', '03-28T01:00', '03-29T00:30']],
    ['30 2 * * *', '10-30T00:00', 72, ['10-30T00:30', '10-31T00:30', '11-01T01:30']],
    ['30 2,3 * * *', '03-28T00:00', 12, ['03-28T01:00', '03-28T01:30']],
    ['30 2,3 * * *', '10-31T00:00', 12, ['10-31T00:30', '10-31T02:30']],
    ['0 * * * *', '03-27T23:30', 3, ['03-28T00:00', '03-28T01:00', '03-28T02:00']],
    ['0 * * * *', '10-30T23:30', 3, ['10-31T00:00', '10-31T01:00', '10-31T02:00']],
  ])('daylight saving neither doubles nor drops %s from %s', async (cron, start, hours, expected) => {
    const world = setUp(`2027-${start}Z`);
    world.add({ cron, time_zone: BERLIN });
    for (let step = 0; step < hours * 3; step++) {
      await world.clock.pass(20 * MINUTE);
      world.restart();
    }
    expect(world.times()).toEqual(expected);
  });

  test('a clock that is set back repeats no time, and strands no schedule', async () => {
    const daily = setUp();
    daily.add({ cron: '0 9 * * *', time_zone: 'UTC' });
    await daily.clock.pass(9.5 * HOUR);
    daily.clock.date -= HOUR;
    daily.scheduler.check();
    await daily.clock.pass(25 * HOUR);
    daily.clock.date -= 365 * DAY;
    await daily.clock.pass(2 * DAY);
    expect(daily.times()).toEqual(['01-04T09:00', '01-05T09:00', '01-07T09:00']);

    const often = setUp();
    often.add({ every_seconds: 60 });
    often.clock.date -= 2 * HOUR;
    await often.clock.pass(3 * MINUTE);
    expect(often.jobs).toHaveLength(2);
  });

  test('an interval may be longer than a timer can be', async () => {
    const { add, clock, times } = setUp();
    add({ every_seconds: 60 * 86_400 });
    await clock.pass(121 * DAY);
    expect(times()).toEqual(['03-05T00:00', '05-04T00:00']);
  });

  test('a timing is put in words, or its fault is named', () => {
    const fault = (timing: object) => timingFault(timing, Date.parse('2027-01-04'))?.fault;
    expect(describeTiming({ cron: '0 9 * * 1-5', time_zone: BERLIN })).toBe(
      'At 09:00, Monday through Friday (Europe/Berlin)',
    );
    expect([5400, 3600].map((every_seconds) => describeTiming({ every_seconds }))).toEqual([
      'Every 90 minutes',
      'Every hour',
    ]);
    expect(fault({ cron: '0 0 30 2 *' })).toContain('never comes');
    expect(fault({ cron: '61 * * * *' })).toContain('minute: 61');
    expect(fault({ cron: '2030-01-01T09:00:00' })).toContain('five parts');
    expect(fault({ cron: '@daily', time_zone: 'Mars/Olympus' })).toContain('time zone');
    expect(['0 0 29 2 *', '0/5 * * * *', '@daily'].filter((cron) => fault({ cron }))).toEqual([]);
  });
});

describe('runs', () => {
  test('only a few go at once, one that was asked for goes first, and none is lost to a restart', async () => {
    const world = setUp();
    world.outcome = undefined;
    const refs = Array.from({ length: 20 }, (_, index) => world.add({ every_seconds: 3600 }, `p${index + 10}`));
    await world.clock.pass(HOUR + 10);
    expect(refs.filter((ref) => world.store.find(ref).state.wake)).toHaveLength(20 - MAX_AT_ONCE);
    expect(world.jobs).toHaveLength(MAX_AT_ONCE);
    world.scheduler.wake(refs[19]);
    await world.finish();
    expect(world.jobs.slice(MAX_AT_ONCE).map(({ profile }) => profile)).toEqual(['p29']);

    world.outcome = { status: 'completed' };
    world.restart();
    await world.clock.pass(MINUTE);
    expect(world.jobs.map(({ profile }) => profile).sort()).toEqual(refs.map(({ profile }) => profile));
  });

  test.each([
    ['close', 'Pier quit'],
    ['kill', 'Pier stopped unexpectedly'],
  ])('one that a %s cuts off is recorded, with what it spent', async (how, cause) => {
    const world = setUp();
    world.outcome = undefined;
    const ref = world.add({});
    world.scheduler.wake(ref);
    world.jobs[0].report({ tokens: 70, cost: 0 });
    if (how === 'close') world.scheduler.close();
    world.restart();
    const { runs, spent, failures } = world.store.find(ref).state;
    expect(runs).toMatchObject([{ status: 'interrupted', problem: { message: expect.stringContaining(cause) } }]);
    expect([spent.tokens, failures]).toEqual([70, 0]);
  });

  test('three failures in a row pause the schedule, and say so', async () => {
    const world = setUp();
    const ref = world.add({ every_seconds: 60 });
    for (const status of ['failed', 'failed', 'completed', 'failed', 'limited', 'timed_out', 'failed', 'failed']) {
      world.outcome = { status };
      await world.clock.pass(MINUTE);
    }
    expect(world.jobs).toHaveLength(7);
    expect(world.news).toEqual(['Failed', 'Failed', 'Failed', 'Stopped at a limit', 'Timed out', 'Schedule paused']);
    expect(world.store.find(ref).state).toMatchObject({ isOn: false, pausedBecause: '3 runs in a row failed' });
  });

  test('one that a limit stops is not tried again at once', async () => {
    const world = setUp();
    world.outcome = undefined;
    world.add({ every_seconds: 60 });
    await world.clock.pass(2.5 * MINUTE);
    await world.finish({ status: 'limited' });
    expect(world.jobs).toHaveLength(1);
  });

  test('each gets the smaller of its limit and what is left of the day, however few runs are kept', async () => {
    const world = setUp();
    world.outcome = { status: 'completed', tokens: 10, cost: 0, conversation: 'c' };
    const ref = world.add({ every_seconds: 600, time_zone: 'UTC', run_tokens: 25, daily_tokens: 1100, daily_cost: 0 });
    await world.clock.pass(DAY - MINUTE);
    expect(world.jobs).toHaveLength(110);
    expect(world.jobs.slice(-3).map(({ budget }) => budget)).toEqual(
      [25, 20, 10].map((run_tokens) => ({ run_tokens, run_cost: 1 })),
    );
    const { runs, isOn } = world.store.find(ref).state;
    expect([runs.length, isOn, world.news]).toEqual([KEPT_RUNS, true, ['Near a limit', 'Stopped at a limit']]);
    expect(runs.slice(0, 2).map(({ status }) => status)).toEqual(['limited', 'completed']);

    await world.clock.pass(MINUTE);
    expect(world.jobs[110].budget.run_tokens).toBe(25);
  });
});

test('a broken file is named once and spares the others, a renamed profile goes on, and a copy stays off', async () => {
  const { add, home, clock, jobs, store, scheduler, news } = setUp();
  const [never, garbled] = ['a', 'b', 'c'].map((profile) => add({ every_seconds: 60 }, profile));
  cpSync(schedulesFolder(home, 'c'), schedulesFolder(home, 'copy'), { recursive: true });
  renameSync(home.profileFolder('c'), home.profileFolder('d'));
  writeFileSync(scheduleFile(home, never), 'prompt = "Go."\ncron = "0 0 31 4 *"\n');
  writeFileSync(stateFile(home, garbled), '{"isOn": tr');
  scheduler.check();
  await clock.pass(2 * MINUTE);
  expect(jobs.map(({ profile }) => profile)).toEqual(['d', 'd']);
  expect(store.find(never).problem.message).toBe(`${scheduleFile(home, never)}: “cron” names a date that never comes.`);
  expect(store.find(garbled).problem.message).toContain(stateFile(home, garbled));
  expect(news).toEqual(['Schedule cannot run']);
});

test('any prompt comes back from its file, where its lines are lines', async () => {
  const ref = { profile: 'p', name: 'beat' };
  const pieces = fc.array(fc.constantFrom("'", "'''", '"', '"""', '\\', '\n', '\r', '\t', '\0', '#', 'é', '$&', ' '));
  const comesBack = (parts: string[]) => {
    const prompt = parts.toSpliced(2, 0, 'x').join('');
    expect(parseSchedule(ref, 'file', newScheduleText({ prompt, every_seconds: 5 }), 0).fields.prompt).toBe(prompt);
  };
  await fc.assert(fc.property(pieces, comesBack));
  expect(newScheduleText({ prompt: 'Say "a".\nThen b.' })).toContain('\nSay "a".\nThen b.');
});

test('values are filled once and stay text', () => {
  const run = { id: 'r1', number: 7, trigger: 'timer', startedAt: Date.parse('2027-01-04T23:30Z') } as const;
  const occasion = { profile: 'p', name: 'beat', run, cwd: '/$&/{{date}}', timeZone: BERLIN };
  const template = '{{cwd}} {{ date }} {{time}} {{agent.id}} {{run.id}} \\{{now}} {{constructor}} {{last_run}}';
  expect(fillTemplate(template, occasion)).toBe(' /$&/{{date}} 2027-01-05 00:30 p r1 {{now}} {{constructor}} never');
  expect(unknownValues(`${template} \\{{other}}`)).toEqual(['{{constructor}}']);
});
