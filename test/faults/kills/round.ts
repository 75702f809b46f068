import { expect } from 'vitest';

export type Facts = Record<string, unknown>;

/** Thrown through the work once the kill has happened. */
class Interrupted extends Error {}

/** What Pier must hold: for each fact, the acknowledged value, and any that was asked for and not answered. */
export class Expectations {
  readonly #allowed = new Map<string, unknown[]>();

  asked(facts: Facts) {
    for (const [name, value] of Object.entries(facts))
      this.#allowed.set(name, [...(this.#allowed.get(name) ?? [undefined]), value]);
  }

  acknowledged(facts: Facts) {
    for (const [name, value] of Object.entries(facts)) this.#allowed.set(name, [value]);
  }

  /** With `isFinal`, nothing that was asked for can still arrive, so what is seen has to stay. */
  check(seen: Facts, isFinal: boolean) {
    for (const [name, allowed] of this.#allowed) expect(allowed, name).toContainEqual(seen[name]);
    if (!isFinal) return;
    this.#allowed.clear();
    this.acknowledged(seen);
  }
}

/** How long each step last took, so that a kill point is a share of its step on a machine of any speed. */
const durations = new Map<string, number>();

/** Repeats some work until a kill has fallen within the chosen step, while that is still unanswered. */
export class Round {
  readonly #expectations: Expectations;
  readonly #target: string;
  readonly #kill: () => boolean;
  readonly #killed = Promise.withResolvers<void>();
  #share: number;
  hasKilled = false;

  /** `kill` tells whether its victim was there to be killed. */
  constructor(expectations: Expectations, target: string, share: number, kill: () => boolean) {
    this.#expectations = expectations;
    this.#target = target;
    this.#share = share;
    this.#kill = kill;
  }

  /** `facts` are what the step changes. */
  async step<T>(name: string, facts: Facts, work: () => Promise<T>): Promise<T> {
    this.#expectations.asked(facts);
    const startedAt = performance.now();
    const result = work();
    const aim = () => {
      this.hasKilled = this.#kill();
      if (this.hasKilled) this.#killed.resolve();
      else timer = setTimeout(aim, 5);
    };
    const isAimed = name === this.#target && durations.has(name);
    let timer = isAimed && setTimeout(aim, this.#share * durations.get(name));
    // An answer that was already on its way counts as well.
    this.answered = result.then(
      () => this.#expectations.acknowledged(facts),
      () => {},
    );
    await Promise.race([result, this.#killed.promise]).finally(() => clearTimeout(timer));
    if (this.hasKilled) throw new Interrupted();
    durations.set(name, performance.now() - startedAt);
    if (isAimed) this.#share *= 0.8; // It was over sooner than last time.
    return result;
  }

  /** Resolves when the last step has been answered, well or badly. */
  answered: Promise<void>;

  async repeat(work: () => Promise<void>) {
    try {
      for (;;) await work();
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
    }
  }
}
