import { z } from 'zod';
import { type BudgetStanding, explainUnpriced, NO_SPENDING, type Spending, setsLimit } from '../../shared/budget.ts';
import { PierError } from '../../shared/problem.ts';
import { Conversation } from '../conversations/conversation.ts';
import type { Turn } from '../conversations/turn.ts';
import type { Foundation } from '../core.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { ServiceContext } from '../secrets/services.ts';
import { entrySchema } from '../usage/entry.ts';
import { addSpending, startOfToday } from '../usage/today.ts';
import { describeGauge, type Gauge, gaugesFor, isNear, isReached, refusalFor } from './limits.ts';
import { ALLOWANCE_PATH, type Allowance, HELLO_PATH, SPENT_PATH, type Spent, type Stage } from './protocol.ts';

type Parts = Pick<Foundation, 'broker' | 'ledger' | 'profiles' | 'supervisor'>;

/** A turn, a task, or one prompt's work in `pier pi`, with all its sub-agents. */
interface Run {
  turn?: Turn;
  spending: Spending;
  hasSubAgents?: boolean;
  unpriced: Set<string>;
  warned: Set<string>;
}

/** The agent's shell can report too, and must not choose whose line it is or on which day. */
const spentSchema = z.object({
  kind: z.enum(['reply', 'summary', 'tool']),
  model: z.string().max(500),
  outcome: entrySchema.shape.outcome,
  usage: z.looseObject({}),
});

const newRun = (turn?: Turn): Run => ({ turn, spending: NO_SPENDING, unpriced: new Set(), warned: new Set() });

/** Decides whether a model request may go out. */
export class Budgets {
  readonly #parts: Parts;
  /** For each pi that asks before its requests. */
  readonly #runs = new WeakMap<LaunchPlan, Run>();
  /** The warnings that are given once a day. */
  readonly #warned = new Set<string>();

  constructor(parts: Parts) {
    const { broker } = parts;
    this.#parts = parts;
    broker.services.addRoute(HELLO_PATH, (_input, { plan }) => void this.#runOf(plan), { beforeProof: true });
    broker.services.addRoute(ALLOWANCE_PATH, (input, context) =>
      this.#allow((input as { stage: Stage }).stage, context),
    );
    broker.services.addRoute(SPENT_PATH, (spent, context) => this.#count(spentSchema.parse(spent), context));
    broker.limiter = {
      applies: (plan) => this.#runs.has(plan),
      require: (plan) => this.require(parts.profiles.get(plan.profile), this.#runOf(plan)),
    };
  }

  /** Throws if a limit has been reached. With no run, only the day's can be. */
  async require(profile: Profile, run: Run = newRun()): Promise<void> {
    const reached = (await this.#gauges(profile, run)).find(isReached);
    if (reached) throw new PierError(refusalFor(reached, profile.name));
  }

  standings(): Promise<BudgetStanding[]> {
    const { profiles, ledger } = this.#parts;
    return Promise.all(
      profiles.names().map(async (profile) => {
        const { budget = {}, model, fallback_models } = profiles.view(profile);
        const unpriced = [...new Set([model, ...fallback_models])].filter((name) => name && ledger.lacksPrice(name));
        return { profile, budget, unpriced, today: await ledger.today(profile) };
      }),
    );
  }

  async #allow(stage: Stage, { plan, isOwnPi }: ServiceContext): Promise<Allowance> {
    const { profiles, supervisor } = this.#parts;
    const profile = profiles.get(plan.profile);
    const agent = supervisor.agentOf(plan);
    if (!agent && isOwnPi && stage === 'opening') this.#runs.set(plan, newRun());
    // The ledger reads pi's output, which this question may have overtaken. pi's answer comes after all of it.
    if (isOwnPi && setsLimit(profile.budget)) await agent?.currentModel();

    const run = this.#runOf(plan);
    const gauges = await this.#gauges(profile, run);
    const reached = stage !== 'over' && gauges.find(isReached);
    if (reached) return { warnings: [], refusal: refusalFor(reached, profile.name) };
    const isHeard = isOwnPi && (!agent || run.turn);
    return { warnings: isHeard ? this.#warnings(profile.name, run, gauges, stage) : [] };
  }

  #warnings(profile: string, run: Run, gauges: Gauge[], stage: Stage): string[] {
    const isFirst = (warned: Set<string>, key: string): boolean => !warned.has(key) && Boolean(warned.add(key));
    const today = `${startOfToday()} ${profile}`;
    const near = gauges.filter(isNear).filter(({ span, measure, limit }) => {
      if (span === 'daily') return isFirst(this.#warned, `${today} ${measure} ${limit}`);
      return stage !== 'over' && isFirst(run.warned, measure);
    });
    for (const gauge of near)
      if (gauge.span === 'daily') run.turn?.request.onNearLimit?.(describeGauge(gauge, profile));
    const limitsCost = gauges.some(({ measure }) => measure === 'cost');
    const unpriced = [...run.unpriced].filter((model) => limitsCost && isFirst(this.#warned, `${today} ${model}`));
    return [
      ...near.map((gauge) => describeGauge(gauge, profile)),
      ...(unpriced.length > 0 ? [explainUnpriced(unpriced)] : []),
    ];
  }

  #count(spent: Spent, { plan, isOwnPi }: ServiceContext): void {
    const { ledger, supervisor } = this.#parts;
    const run = this.#runOf(plan);
    // A tool that starts a sub-agent may report what that has reported already.
    if (spent.kind === 'tool' && run.hasSubAgents) return;
    const priced = ledger.price(spent);
    if (!isOwnPi) {
      run.hasSubAgents = true;
      run.turn?.countSubAgent({ ...priced, cost: priced.cost ?? 0 });
    }
    run.spending = addSpending(run.spending, priced);
    if (priced.cost === null && priced.model && priced.outcome === 'completed') run.unpriced.add(priced.model);
    const agent = supervisor.agentOf(plan);
    const conversation = agent?.owner instanceof Conversation ? agent.owner.id : '';
    // The ledger hears by itself of a pi whose output Pier reads.
    if (!agent || !isOwnPi) ledger.add({ conversation, profile: plan.profile }, spent);
  }

  /** What a sub-agent spends after its turn has ended still counts towards that turn. */
  #runOf(plan: LaunchPlan): Run {
    const owner = this.#parts.supervisor.agentOf(plan)?.owner;
    const turn = owner instanceof Conversation ? owner.turn : undefined;
    const known = this.#runs.get(plan);
    const run = known && (!turn || turn === known.turn) ? known : newRun(turn);
    this.#runs.set(plan, run);
    return run;
  }

  async #gauges({ name, budget = {} }: Profile, { turn, spending }: Run): Promise<Gauge[]> {
    const daily = budget.daily_cost || budget.daily_tokens ? await this.#parts.ledger.today(name) : NO_SPENDING;
    return gaugesFor(budget, turn?.request.budget ?? {}, { daily, run: spending });
  }
}
