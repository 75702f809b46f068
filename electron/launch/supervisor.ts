import { randomUUID } from 'node:crypto';
import { PierError } from '../../shared/problem.ts';
import type { Status } from '../../shared/topics.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { Signal } from '../platform/signal.ts';
import { killMarked } from '../processes/marks.ts';
import { startWatchdog } from '../processes/watchdog.ts';
import type { Broker } from '../secrets/broker.ts';
import { Agent } from './agent.ts';
import { writeAgentDir } from './agent-dir.ts';
import type { Launch } from './planner.ts';

/** Starts every pi that Pier runs, and sees to it that none outlives Pier. */
export class Supervisor {
  readonly changed = new Signal();
  readonly #home: Home;
  readonly #broker: Broker;
  readonly #agents = new Set<Agent>();
  readonly #mark: string;
  readonly #dismissWatchdog: () => Promise<void>;
  #isClosed = false;

  constructor(home: Home, broker: Broker, reaper: string, mark: string) {
    this.#mark = mark;
    this.#home = home;
    this.#broker = broker;
    this.#dismissWatchdog = startWatchdog(reaper, this.#mark);
  }

  /** Resumes the conversation if its session file exists. */
  start({ plan, model }: Launch, conversation: string = randomUUID()): Agent {
    if (this.#isClosed)
      throw new PierError({ code: 'conflict', message: 'Pier is quitting.', hint: 'Start it again.' });
    writeAgentDir(plan);
    makePrivateFolder(this.#home.sessions(plan.profile));
    const agent = new Agent({
      plan,
      model,
      conversation,
      sessionFile: this.#home.sessionFile(plan.profile, conversation),
      mark: `${this.#mark}${randomUUID()}`,
      broker: this.#broker,
    });
    this.#agents.add(agent);
    agent.changed.subscribe(() => this.changed.emit());
    void agent.ended.then(() => {
      this.#agents.delete(agent);
      this.changed.emit();
    });
    this.changed.emit();
    return agent;
  }

  get processes(): Status['processes'] {
    return [...this.#agents].flatMap(({ pid, state, options }) =>
      pid ? [{ pid, profile: options.plan.profile, state }] : [],
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#agents].map((agent) => agent.stop()));
    await killMarked(this.#mark); // Background jobs survive even a clean exit of pi.
    await this.#dismissWatchdog();
  }
}
