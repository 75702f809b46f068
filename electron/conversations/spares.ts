import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../launch/agent.ts';
import { contextRevision } from '../launch/context-revision.ts';
import type { Choice, Launch, Planner } from '../launch/planner.ts';
import type { Supervisor } from '../launch/supervisor.ts';
import { Serial } from '../platform/async.ts';

/** Who is expected to start the next conversation. Each gets at most one spare. */
export type Starter = 'quick' | 'cli';

/** The quick prompt is always a key away, but a terminal that has gone quiet is not worth 100 MB. */
const CLI_PATIENCE_MS = 10 * 60_000;
/** Typing would otherwise try a refused login each second, which gets an address banned. */
const SHUN_MS = 5 * 60_000;

interface Spare {
  agent: Agent;
  /** Taken before pi started, so a change at any time after that shows. */
  context: string;
}

/** Started and primed processes, so that a new conversation does not wait for pi. */
export class Spares {
  readonly #planner: Planner;
  readonly #supervisor: Supervisor;
  readonly #expected = new Map<Starter, Choice>();
  readonly #spares = new Set<Spare>();
  /** Hosts on which a spare could not be started. */
  readonly #shunned = new Set<string>();
  readonly #refreshes = new Serial();
  #cliTimer: NodeJS.Timeout | undefined;

  constructor(planner: Planner, supervisor: Supervisor) {
    this.#planner = planner;
    this.#supervisor = supervisor;
  }

  expect(starter: Starter, choice: Choice): void {
    this.#expected.set(starter, choice);
    if (starter === 'cli') {
      clearTimeout(this.#cliTimer);
      this.#cliTimer = setTimeout(() => {
        this.#expected.delete('cli');
        this.refresh();
      }, CLI_PATIENCE_MS);
    }
    this.refresh();
  }

  /** A spare is given out only if it is what a fresh start would give now. It never changes folder. */
  take(launch: Launch): Agent | undefined {
    const spare = this.#find(launch);
    if (spare) this.#spares.delete(spare);
    return spare?.agent;
  }

  peek(launch: Launch): Agent | undefined {
    return this.#find(launch)?.agent;
  }

  /** Replaces what is stale or was taken. Nothing else starts a spare, so one that crashes cannot loop. */
  refresh(): void {
    // Whatever is wrong with a choice is reported when the user sends a prompt with it.
    this.#refreshes.run(() => this.#refresh()).catch(() => {});
  }

  /** Runs the work with no spare of the profile alive, and none about to start. */
  without<T>(profile: string, work: () => Promise<T>): Promise<T> {
    return this.#refreshes.run(async () => {
      const spares = [...this.#spares].filter(({ agent }) => agent.options.plan.profile === profile);
      await Promise.all(spares.map(({ agent }) => agent.stop()));
      return work();
    });
  }

  async #refresh(): Promise<void> {
    const plans = await Promise.allSettled(
      [...this.#expected.values()].map((choice) => this.#planner.plan(choice, false)),
    );
    const launches = plans
      .flatMap((plan) => (plan.status === 'fulfilled' ? [plan.value] : []))
      .filter(({ plan }) => !this.#shunned.has(JSON.stringify(plan.remote?.remote)));
    const wanted = launches.map((launch) => this.#find(launch));
    for (const spare of this.#spares) {
      if (wanted.includes(spare)) continue;
      this.#spares.delete(spare);
      void spare.agent.stop();
    }
    // Two choices may come to one plan, so one that had no spare looks again.
    const models = new Map(
      launches.map((launch, index) => [wanted[index] ?? this.#find(launch) ?? this.#start(launch), launch.model]),
    );
    for (const [{ agent }, model] of models) agent.prime(model).catch(() => {});
  }

  #find({ plan }: Launch): Spare | undefined {
    return [...this.#spares].find(
      ({ agent, context }) =>
        agent.state !== 'stopping' &&
        isDeepStrictEqual(agent.options.plan, plan) &&
        (agent.remote ? !agent.remote.isStale : context === contextRevision(plan)),
    );
  }

  #start(launch: Launch): Spare {
    const spare = { context: contextRevision(launch.plan), agent: this.#supervisor.start(launch) };
    this.#spares.add(spare);
    const { remote } = spare.agent;
    void remote?.ended.then(() => {
      if (remote.place || !this.#spares.has(spare)) return;
      const host = JSON.stringify(launch.plan.remote?.remote);
      this.#shunned.add(host);
      setTimeout(() => this.#shunned.delete(host), SHUN_MS);
    });
    return spare;
  }
}
