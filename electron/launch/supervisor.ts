import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import type { Status } from '../../shared/topics.ts';
import { LEASE_VARIABLE } from '../companion/protocol.ts';
import { sessionFileFor } from '../history/folders.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { Signal } from '../platform/signal.ts';
import { killMarked, MARK_VARIABLE } from '../processes/marks.ts';
import { startWatchdog } from '../processes/watchdog.ts';
import { onlyHere } from '../remote/only-here.ts';
import type { Broker, Leaseholder } from '../secrets/broker.ts';
import { Agent } from './agent.ts';
import { writeAgentDir } from './agent-dir.ts';
import type { LaunchPlan } from './plan.ts';
import type { Launch } from './planner.ts';
import { clearStaleLocks } from './stale-locks.ts';
import { StartLine } from './start-line.ts';

export interface Loan {
  profile: string;
  env: Record<string, string>;
  end(): void;
}

/** Starts every pi that Pier runs, and sees to it that none outlives Pier. */
export class Supervisor {
  readonly changed = new Signal();
  readonly #home: Home;
  readonly #broker: Broker;
  readonly #agents = new Set<Agent>();
  readonly #loans = new Set<Loan>();
  readonly #line = new StartLine();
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
  start(launch: Launch, conversation: string = randomUUID()): Agent {
    const sessionFile = sessionFileFor(this.#home, launch.profile, conversation);
    makePrivateFolder(dirname(sessionFile));
    return this.#start(launch, conversation, sessionFile);
  }

  /** As `start`, but behind the others where many start at once. */
  async startInTurn(launch: Launch, conversation: string, interrupted: AbortSignal): Promise<Agent> {
    const start = (): Agent => this.start(launch, conversation);
    return launch.plan.remote ? start() : this.#line.inTurn(interrupted, start);
  }

  /** A pi that keeps no conversation. */
  startErrand(launch: Launch): Agent {
    return this.#start(launch, randomUUID());
  }

  /** Readies the agent dir and a lease for a pi that someone else starts. */
  lend(plan: LaunchPlan, holder: Omit<Leaseholder, 'access' | 'isOpen'>): Loan {
    if (plan.remote)
      throw onlyHere('This check', plan.remote.remote.host, 'Send /mcp in a conversation to see its servers.');
    this.#prepare(plan);
    const lease = this.#broker.lease({ ...holder, access: plan, isOpen: () => true });
    const loan: Loan = {
      profile: plan.profile,
      env: { ...plan.env, [LEASE_VARIABLE]: lease.token, [MARK_VARIABLE]: `${this.#mark}${randomUUID()}` },
      end: () => {
        lease.end();
        this.#loans.delete(loan);
      },
    };
    this.#loans.add(loan);
    return loan;
  }

  /** The pi that was started with this very plan. A loan has none. */
  agentOf(plan: LaunchPlan): Agent | undefined {
    return [...this.#agents].findLast((agent) => agent.options.plan === plan);
  }

  hasLent(profile: string): boolean {
    return [...this.#loans].some((loan) => loan.profile === profile);
  }

  #prepare(plan: LaunchPlan): void {
    if (this.#isClosed)
      throw new PierError({ code: 'conflict', message: 'Pier is quitting.', hint: 'Start it again.' });
    if (plan.remote) return;
    const mayRefreshSignIn = this.#loans.size > 0 || [...this.#agents].some(({ state }) => state === 'working');
    if (!mayRefreshSignIn) clearStaleLocks(this.#home, plan.agentDir);
    writeAgentDir(plan);
  }

  #start({ plan, model }: Launch, conversation: string, sessionFile?: string): Agent {
    this.#prepare(plan);
    const mark = `${this.#mark}${randomUUID()}`;
    const agent = new Agent({ plan, model, conversation, sessionFile, mark, broker: this.#broker });
    this.#agents.add(agent);
    agent.changed.subscribe(() => this.changed.emit());
    const ready = new Promise<void>((resolve) => agent.changed.subscribe(resolve));
    if (!plan.remote) this.#line.occupy(Promise.race([ready, agent.ended]));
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
