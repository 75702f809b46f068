import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import type { GateRequest, Verdict } from '../companion/protocol.ts';
import type { Agent } from '../launch/agent.ts';
import type { AgentOwner } from '../launch/agent-owner.ts';
import { errandTerms } from '../launch/terms.ts';
import { textOf } from '../rpc/content.ts';
import type { PiRecord } from '../rpc/records.ts';
import { endingAfter } from '../rpc/translate.ts';
import type { CheckThread } from './check-thread.ts';
import { MAX_TRIES, TASK_TOOL } from './protocol.ts';

const REMINDER = `That was not a result. Call the ${TASK_TOOL} tool now, and write nothing else.`;

type Meter = (record: PiRecord, isStopping: boolean) => void;

/** One task's exchange with its model. */
export class TaskRun implements AgentOwner {
  readonly #check: CheckThread;
  readonly #meter: Meter;
  #result: { value: unknown } | undefined;
  #replies = 0;
  #lastText = '';
  /** What was wrong with the latest call. */
  #faults: string | undefined;
  #modelProblem: Problem | undefined;
  #schemaProblem: Problem | undefined;

  constructor(check: CheckThread, meter: Meter) {
    this.#check = check;
    this.#meter = meter;
  }

  get #isOver(): boolean {
    return this.#result !== undefined || this.#replies >= MAX_TRIES;
  }

  needsGate(): boolean {
    return true;
  }

  async judge({ tool }: GateRequest): Promise<Verdict> {
    return tool === TASK_TOOL ? { allow: true } : { allow: false, reason: `A task has no tool but ${TASK_TOOL}.` };
  }

  onRecord(record: PiRecord): void {
    this.#meter(record, this.#isOver);
    if (record.type !== 'message_end') return;
    const { message } = record;
    if (message.role === 'toolResult' && message.isError) this.#faults = textOf(message.content);
    if (message.role !== 'assistant' || this.#isOver) return;
    const { status, problem } = endingAfter(message);
    this.#modelProblem = problem; // pi itself tries again after an error that may pass.
    if (status !== 'completed') return;
    this.#replies++;
    this.#lastText = textOf(message.content);
  }

  /** What it throws is told to the model. */
  async submit(input: unknown): Promise<void> {
    const judgement = await this.#check.judge(input).catch((error) => {
      this.#schemaProblem = problemOf(error);
      throw error;
    });
    if ('faults' in judgement) throw new Error(`The result does not fit the schema.\n${judgement.faults}`);
    this.#result ??= judgement;
  }

  /** Nothing comes back if it was stopped first. */
  async perform(agent: Agent, prompt: string, stopped: AbortSignal): Promise<{ value: unknown } | undefined> {
    const { model } = agent.options;
    // pi takes what starts with a slash for a command, and an extension may do so with a `!`.
    const first = /^[/!]/.test(prompt) ? `\n${prompt}` : prompt;
    for (let round = 0; round < MAX_TRIES && !this.#isOver; round++) {
      await agent.prompt(round === 0 ? first : REMINDER, errandTerms(model, stopped));
      if (this.#result || stopped.aborted) return this.#result;
      const problem = this.#schemaProblem ?? this.#modelProblem;
      if (problem) throw new PierError(problem);
    }
    const fault = this.#faults ? 'gave no result that fits the schema' : `would not call the ${TASK_TOOL} tool`;
    throw new PierError({
      code: 'model',
      message: `${model} ${fault} in ${MAX_TRIES} tries.`,
      hint: this.#faults ? 'Simplify the schema, or choose another model.' : 'Choose a model that can call tools.',
      details: (this.#faults ?? this.#lastText).slice(0, 1000) || undefined,
    });
  }
}
