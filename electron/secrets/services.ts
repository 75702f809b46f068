import { messageOf } from '../../shared/problem.ts';
import type { GateRequest, RouteAnswer, ServedCall, ServedResult } from '../companion/protocol.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import { redact } from './redact.ts';
import { cleanResult, cleanText } from './served-output.ts';

export interface ServiceContext {
  /** Of the pi that holds the lease. */
  plan: LaunchPlan;
  /** Aborted when pi gives up or ends, and once the answer has been sent. */
  signal: AbortSignal;
  /** False for a sub-agent, and for a command of the agent's shell. */
  isOwnPi: boolean;
}

/** A feature's tools, which the companion registers with `registerServedTool`. */
export interface ToolService {
  serves(plan: LaunchPlan, tool: string): boolean;
  /** Gets only a call that the gate has just allowed. What it throws is a failed call. */
  execute(call: ServedCall, context: ServiceContext): Promise<ServedResult>;
}

interface Route {
  beforeProof: boolean;
  answer(body: Buffer, context: ServiceContext): Promise<RouteAnswer<unknown>>;
}

/** What features add to the broker. */
export class Services {
  readonly #knownSecrets: () => string[];
  readonly #routes = new Map<string | undefined, Route>();
  readonly #tools: ToolService[] = [];
  readonly #exemptions: ((plan: LaunchPlan, call: GateRequest) => boolean)[] = [];

  constructor(knownSecrets: () => string[]) {
    this.#knownSecrets = knownSecrets;
  }

  /**
   * For the companion's `callRoute`. No gate stands before it, and the agent's shell can call it too. One that the
   * companion calls as it loads must be open `beforeProof`.
   */
  addRoute(
    path: string,
    handle: (input: unknown, context: ServiceContext) => unknown,
    { beforeProof = false } = {},
  ): void {
    const answer: Route['answer'] = (body, context) =>
      this.#attempt(async () => (await handle(JSON.parse(body.toString()), context)) ?? null);
    this.#routes.set(path, { beforeProof, answer });
  }

  addTools(service: ToolService): void {
    this.#tools.push(service);
  }

  /** The calls that pass the test run in every mode. A launch's limits still come first. */
  allowUnasked(test: (plan: LaunchPlan, call: GateRequest) => boolean): void {
    this.#exemptions.push(test);
  }

  routeAt(path: string | undefined): Route | undefined {
    return this.#routes.get(path);
  }

  runsUnasked(plan: LaunchPlan, call: GateRequest): boolean {
    return this.#exemptions.some((test) => test(plan, call));
  }

  serves(plan: LaunchPlan, tool: string): boolean {
    return this.#tools.some((service) => service.serves(plan, tool));
  }

  execute(call: ServedCall, context: ServiceContext): Promise<RouteAnswer<ServedResult>> {
    return this.#attempt(async () => {
      const service = this.#tools.find((candidate) => candidate.serves(context.plan, call.tool));
      if (!service) throw new Error(`The tool ${call.tool} is no longer offered.`);
      return cleanResult(await service.execute(call, context), (text) => redact(text, this.#knownSecrets()));
    });
  }

  async #attempt<Result>(work: () => Promise<Result>): Promise<RouteAnswer<Result>> {
    try {
      return { result: await work() };
    } catch (error) {
      return { failure: cleanText(messageOf(error), (text) => redact(text, this.#knownSecrets())) };
    }
  }
}
