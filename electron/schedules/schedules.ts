import { rmSync } from 'node:fs';
import type { ParsedInputOf } from '../../shared/contract.ts';
import { withoutUndefined } from '../../shared/fields.ts';
import { freeName } from '../../shared/name.ts';
import { PierError } from '../../shared/problem.ts';
import type { ScheduleFields } from '../../shared/schedule.ts';
import {
  type Run,
  type ScheduleRef,
  type ScheduleView,
  scheduleId,
  schedulePlace,
} from '../../shared/schedule-view.ts';
import { TOUR } from '../../shared/tour.ts';
import type { Core } from '../core.ts';
import { readText, writeText } from '../home/files.ts';
import { coalesced, Serial, whenAborted } from '../platform/async.ts';
import { refuseDeviceName } from '../platform/device-names.ts';
import { realFolder } from '../platform/paths.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { parseToml, patchToml } from '../profiles/toml.ts';
import { spentToday } from './allowance.ts';
import { type Clock, SYSTEM_CLOCK } from './clock.ts';
import { type ConductParts, conductRun } from './conduct.ts';
import { DEFAULT_NAME, newScheduleText, requireTiming, valuesProblem } from './schedule-file.ts';
import { Scheduler } from './scheduler.ts';
import { type Entry, ScheduleStore, scheduleFile, scheduleNames, stateFile } from './store.ts';

type Parts = ConductParts & Pick<Core, 'home' | 'trash' | 'history' | 'log'>;
type LooseRef = { profile: string; name?: string };
/** With the number that the run for this wake will have. */
type Woken = ScheduleRef & { number: number };

/** Only what was given is checked, so that one thing can be mended while another is still wrong. */
function requireSound({ prompt, cwd }: Partial<ScheduleFields>, { ssh }: Pick<Profile, 'ssh'>): void {
  const problem = prompt && valuesProblem(prompt);
  if (problem) throw new PierError(problem);
  if (cwd && !ssh) realFolder(cwd);
}

/** What the windows, the tray and the command line do with schedules. */
export class Schedules {
  readonly scheduler: Scheduler;
  readonly #parts: Parts;
  readonly #clock: Clock;
  readonly #store: ScheduleStore;
  readonly #changes = new Serial();

  constructor(parts: Parts, clock: Clock = SYSTEM_CLOCK) {
    this.#parts = parts;
    this.#clock = clock;
    this.#store = new ScheduleStore(parts.home, clock);
    const { log } = parts;
    this.scheduler = new Scheduler({ store: this.#store, clock, log, conduct: (job) => conductRun(parts, job) });
    parts.profiles.changed.subscribe(coalesced(() => this.scheduler.check()));
  }

  list(): ScheduleView[] {
    return this.#store.all().map((entry) => this.#view(entry));
  }

  get(ref: LooseRef): Entry {
    const { profile, name } = ref;
    const entries = this.#entriesOf(profile);
    const [entry, other] = entries.filter((one) => one.name === (name ?? one.name));
    if (entry && !other) return entry;
    const names = entries.map((one) => one.name).join(', ');
    throw new PierError({
      code: entry ? 'conflict' : 'not_found',
      message: `The profile “${profile}” has ${entry ? 'several schedules' : `no schedule${name ? ` “${name}”` : ''}`}.`,
      hint: names ? `Name one of: ${names}.` : 'Add one under Schedules, or with `pier schedule add`.',
    });
  }

  add({ profile, name: chosen, isPaused, ...fields }: ParsedInputOf<'schedules.add'>): Promise<ScheduleView> {
    const { home, profiles } = this.#parts;
    return this.#changes.run(async () => {
      profiles.get(profile);
      if (profile === TOUR) {
        const hint = 'Choose a profile of your own.';
        throw new PierError({ code: 'forbidden', message: 'The Tour is built in.', hint, field: 'profile' });
      }
      // Two of the three platforms' file systems ignore case.
      const taken = scheduleNames(home, profile).map((name) => name.toLowerCase());
      const ref = { profile, name: chosen ?? freeName(DEFAULT_NAME, taken) };
      refuseDeviceName(ref.name, 'name');
      if (taken.includes(ref.name.toLowerCase())) {
        const message = `The profile “${profile}” already has a schedule “${ref.name}”.`;
        throw new PierError({ code: 'conflict', message, hint: 'Choose another name.', field: 'name' });
      }
      requireTiming(fields, this.#clock.now());
      requireSound(fields, this.#parts.profiles.get(profile));
      rmSync(stateFile(home, ref), { force: true }); // That of a file which was deleted by hand.
      await writeText(scheduleFile(home, ref), newScheduleText(fields));
      return this.setPaused(ref, isPaused);
    });
  }

  edit({ profile, name, unset, ...fields }: ParsedInputOf<'schedules.edit'>): Promise<ScheduleView> {
    return this.#changes.run(async () => {
      const entry = this.#readable({ profile, name });
      const path = scheduleFile(this.#parts.home, entry);
      const text = readText(path) ?? '';
      const removed = unset.filter((field) => field !== 'prompt').map((field) => [field, undefined]);
      const document = {
        ...parseToml(path, text, schedulePlace(entry)),
        ...Object.fromEntries(removed),
        ...withoutUndefined(fields),
      };
      requireTiming(document, this.#clock.now());
      requireSound(fields, this.#parts.profiles.get(entry.profile));
      await writeText(path, patchToml(text, document));
      this.scheduler.check();
      return this.#view(this.get(entry));
    });
  }

  setPaused(ref: LooseRef, isPaused: boolean): ScheduleView {
    const entry = isPaused ? this.get(ref) : this.#readable(ref);
    this.scheduler.setOn(entry, !isPaused);
    return this.#view(this.get(entry));
  }

  /** Its conversations stay. */
  async remove(ref: LooseRef): Promise<{ id: string; token: string }> {
    const { home, trash } = this.#parts;
    const entry = this.get(ref);
    do await this.scheduler.stop(entry);
    while (this.scheduler.isRunning(entry)); // Its time may have come again meanwhile.
    const onRestored = (): void => this.scheduler.check();
    const token = trash.put({ path: scheduleFile(home, entry), companions: [stateFile(home, entry)], onRestored });
    this.scheduler.check();
    return { id: scheduleId(entry), token };
  }

  wake(ref: LooseRef): Woken[] {
    const on = ref.name ? [] : this.#entriesOf(ref.profile).filter(({ definition, state }) => definition && state.isOn);
    return (on.length > 0 ? on : [this.#readable(ref)]).map(({ profile, name, state }) => {
      this.scheduler.wake({ profile, name });
      return { profile, name, number: (state.runs[0]?.number ?? 0) + 1 };
    });
  }

  /** Even straight after the wake there is one, if the day's limit turned it away. */
  endedRun(woken: Woken): Run | undefined {
    const run = this.#store.find(woken)?.state.runs.findLast(({ number }) => number >= woken.number);
    return run?.status === 'running' ? undefined : run;
  }

  /** Nothing comes back if the wake was withdrawn first. */
  async whenEnded(woken: Woken, cancelled: AbortSignal): Promise<Run | undefined> {
    const { promise, resolve } = Promise.withResolvers<Run | undefined>();
    const look = (): void => {
      const { state, definition } = this.#store.find(woken) ?? {};
      const hasBegun = (state?.runs[0]?.number ?? 0) >= woken.number;
      const run = this.endedRun(woken);
      if (hasBegun ? run : !(definition && state?.wake)) resolve(run);
    };
    const unsubscribe = this.scheduler.changed.subscribe(look);
    look();
    return Promise.race([promise, whenAborted(cancelled).then(() => undefined)]).finally(unsubscribe);
  }

  /** A run holds words of its conversation, which go when that has gone. */
  forgetGone(): void {
    for (const entry of this.#store.all()) {
      const ids = new Set(entry.state.runs.flatMap(({ conversation }) => conversation ?? []));
      const gone = [...ids].filter((id) => !this.#parts.history.locate(id));
      const blank = { conversation: undefined, text: undefined, receipts: undefined, proposals: undefined };
      const forget = (run: Run): Run => (gone.includes(run.conversation ?? '') ? { ...run, ...blank } : run);
      if (gone.length > 0) this.#store.update(entry, ({ runs }) => ({ runs: runs.map(forget) }));
    }
  }

  #entriesOf(profile: string): Entry[] {
    const entries = this.#store.of(profile);
    if (entries.length === 0) this.#parts.profiles.get(profile); // Throws, naming the profiles.
    return entries;
  }

  #readable(ref: LooseRef): Entry {
    const entry = this.get(ref);
    if (entry.problem) throw new PierError(entry.problem);
    return entry;
  }

  #view(entry: Entry): ScheduleView {
    const { profile, name, definition, state, problem = this.scheduler.obstacleOf(entry) } = entry;
    const waiting = definition && state.wake ? 'waiting' : 'idle';
    return {
      ...{ id: scheduleId(entry), profile, name, path: scheduleFile(this.#parts.home, entry) },
      fields: definition?.fields,
      when: definition?.when ?? 'Cannot be read',
      activity: this.scheduler.isRunning(entry) ? 'running' : waiting,
      isPaused: !state.isOn,
      pausedBecause: state.pausedBecause,
      nextAt: definition && state.due?.at,
      today: spentToday(state, definition?.fields.time_zone, this.#clock.now()),
      lastRun: state.runs[0],
      problems: [problem ?? [], definition?.flaws ?? []].flat(),
    };
  }
}
