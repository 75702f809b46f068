import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { nameSchema } from '../../shared/name.ts';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import type { ScheduleRef } from '../../shared/schedule-view.ts';
import { FORMAT, listFolder, ParsedFiles, readText } from '../home/files.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { parseDocument } from '../home/jsonc.ts';
import { replaceFileSync } from '../platform/replace-file.ts';
import { validate } from '../platform/validate.ts';
import type { Clock } from './clock.ts';
import { type Definition, parseSchedule } from './schedule-file.ts';
import { type State, stateSchema } from './state.ts';

export const schedulesFolder = (home: Home, profile: string): string => join(home.profileFolder(profile), 'schedules');

export function scheduleFile(home: Home, { profile, name }: ScheduleRef): string {
  return join(schedulesFolder(home, profile), `${name}.toml`);
}

/** In a hidden folder, which a duplicate of the profile does not get. */
export function stateFile(home: Home, { profile, name }: ScheduleRef): string {
  return join(home.profileFolder(profile), '.schedules', `${name}.json`);
}

export function scheduleNames(home: Home, profile: string): string[] {
  try {
    return listFolder(schedulesFolder(home, profile)).flatMap((file) => /^.+(?=\.toml$)/.exec(file) ?? []);
  } catch {
    return []; // It is not a folder.
  }
}

export interface Entry extends ScheduleRef {
  /** Missing while either of its files cannot be read. */
  definition?: Definition;
  state: State;
  problem?: Problem;
}

type Read<T> = { value?: T; problem?: Problem };

function attempt<T>(read: () => T): Read<T> {
  try {
    return { value: read() };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}

/** Both files of a schedule lie in its profile's folder, and so follow a rename, a deletion and an undo. */
export class ScheduleStore {
  readonly #home: Home;
  readonly #clock: Clock;
  readonly #definitions = new ParsedFiles<Read<Definition>>();
  readonly #states = new ParsedFiles<Read<State>>();

  constructor(home: Home, clock: Clock) {
    this.#home = home;
    this.#clock = clock;
  }

  all(): Entry[] {
    return listFolder(this.#home.profiles).flatMap((profile) => this.of(profile));
  }

  of(profile: string): Entry[] {
    return scheduleNames(this.#home, profile).flatMap((name) => this.find({ profile, name }) ?? []);
  }

  find({ profile, name }: ScheduleRef): Entry | undefined {
    const ref = { profile, name };
    const path = scheduleFile(this.#home, ref);
    const definition = this.#definitions.read(path, () => attempt(() => this.#parse(ref, path)));
    if (!definition) return undefined;
    const { value: state = stateSchema.parse({}), problem = definition.problem } = this.#stateOf(ref);
    return { ...ref, state, problem, definition: problem ? undefined : definition.value };
  }

  /** Synchronous, so that nothing comes between a decision and its record. A schedule that has gone is left so. */
  update(ref: ScheduleRef, change: (state: State) => Partial<State>): void {
    if (!existsSync(scheduleFile(this.#home, ref))) return;
    const path = stateFile(this.#home, ref);
    const { value: state = stateSchema.parse({}), problem } = this.#stateOf(ref);
    if (problem) throw new PierError(problem);
    makePrivateFolder(dirname(path));
    const text = JSON.stringify({ format: FORMAT, ...state, ...change(state) }, null, 2);
    replaceFileSync(path, text, 0o600);
  }

  #parse(ref: ScheduleRef, path: string): Definition {
    const fault = nameSchema.safeParse(ref.name).error?.issues[0]?.message;
    if (fault) throw new PierError({ code: 'invalid', message: `${path}: Its name ${fault}.`, hint: 'Rename it.' });
    return parseSchedule(ref, path, readText(path) ?? '', this.#clock.now());
  }

  #stateOf(ref: ScheduleRef): Read<State> {
    const path = stateFile(this.#home, ref);
    const parse = (): Read<State> => {
      const read = attempt(() => validate(stateSchema, parseState(path), { path }));
      if (read.problem) read.problem.hint += ' Or delete it, and the schedule starts afresh, paused.';
      return read;
    };
    return this.#states.read(path, parse) ?? {};
  }
}

/** The reader that allows comments and names lines is many times slower, and this file changes with every reply. */
function parseState(path: string): unknown {
  const text = readText(path) ?? '';
  const { value } = attempt(() => JSON.parse(text));
  return value?.format === FORMAT ? value : parseDocument(path, text);
}
