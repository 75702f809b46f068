import type { Budget } from '../../shared/budget.ts';
import { addUsage, NO_USAGE, type TurnResult } from '../../shared/conversation.ts';
import type { Ending, PierEvent, Usage } from '../../shared/events.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import type { Problem } from '../../shared/problem.ts';
import type { Prompt } from '../../shared/prompt.ts';
import type { Receipt } from '../../shared/receipts.ts';

export function timedOut(seconds: number): Ending {
  const message = `The turn was stopped at its time limit of ${seconds} s.`;
  return {
    status: 'timed_out',
    problem: { code: 'timed_out', message, hint: 'Send a prompt to carry on, or raise the limit.' },
  };
}

export interface TurnRequest {
  /** A run that an extension starts has none. */
  prompt?: Prompt;
  /** A client that owns the turn, and besides windows is alone in being allowed to answer for it. */
  owner?: object;
  /** Whether anyone can be asked. */
  canApprove: boolean;
  /** For this turn only. */
  permissions?: PermissionMode;
  timeoutSeconds?: number;
  /** Limits for this turn, besides the profile's own. */
  budget?: Pick<Budget, 'run_cost' | 'run_tokens'>;
  /** For a turn that nobody watches. The warning about a daily limit is given only once, and must not be lost. */
  onNearLimit?(warning: string): void;
}

/** One prompt on its way to being settled: what it has produced, and whether it is being cut short. */
export class Turn {
  readonly request: TurnRequest;
  /** Whether pi has the prompt. */
  wasDelivered = false;
  /** Whether pi may have written to the file. */
  reachedPi = false;
  /** Disposed of when the turn ends, so that only an interruption is heard. */
  stopListening: Disposable | undefined;
  /** Whether its sub-agents report their own requests, so that a tool's report of them would count twice. */
  hasCountedSubAgents = false;
  text = '';
  model: string | undefined;
  usage: Usage = NO_USAGE;
  readonly receipts: Receipt[] = [];
  readonly proposals: string[] = [];
  /** How it ends if nothing else intervenes. */
  afterLastReply: Ending = { status: 'completed' };

  readonly #interrupter = new AbortController();
  #interruption: Ending | undefined;
  #deadline: NodeJS.Timeout | undefined;
  #wasAnswered = false;

  constructor(request: TurnRequest) {
    this.request = request;
  }

  /** Aborted when the turn is to stop, and at the latest when it ends. */
  get interrupted(): AbortSignal {
    return this.#interrupter.signal;
  }

  get yields(): Pick<TurnResult, 'text' | 'model' | 'usage' | 'receipts' | 'proposals'> {
    return {
      text: this.text,
      model: this.model,
      usage: this.usage,
      receipts: this.receipts,
      proposals: this.proposals,
    };
  }

  interrupt(ending: Ending = { status: 'aborted' }): void {
    this.#interruption ??= ending;
    this.#interrupter.abort();
  }

  setDeadline(seconds: number | undefined): void {
    if (seconds !== undefined) this.#deadline = setTimeout(() => this.interrupt(timedOut(seconds)), seconds * 1000);
  }

  countSubAgent(usage: Usage): void {
    this.hasCountedSubAgents = true;
    this.usage = addUsage(this.usage, usage);
  }

  observe(event: PierEvent): void {
    if (event.type === 'user') this.wasDelivered = true;
    if (/^(user|reply|tool_started|summarized|aside)$/.test(event.type)) this.reachedPi = true;
    if (event.type === 'proposal') this.proposals.push(event.id);
    if (event.type === 'receipt') this.receipts.push({ tool: event.tool, text: event.text, output: event.output });
    if (event.type !== 'reply' && event.type !== 'usage') return;
    this.usage = addUsage(this.usage, event.usage);
    if (event.type === 'usage' || event.failed) return;
    this.#wasAnswered = true;
    this.model = event.model;
    this.text = event.text || this.text;
  }

  /** `unanswered` has the prompt if it should go back into the box in which it was typed. */
  end(failure: Problem | undefined): { ending: Ending; unanswered: Prompt[] } {
    clearTimeout(this.#deadline);
    this.stopListening?.[Symbol.dispose]();
    const ending: Ending =
      this.#interruption ?? (failure ? { status: 'failed', problem: failure } : this.afterLastReply);
    this.#interrupter.abort();
    const gotNowhere = ending.status === 'failed' ? !this.#wasAnswered : !this.reachedPi;
    const { prompt, owner } = this.request;
    return { ending, unanswered: prompt && !owner && ending.status !== 'completed' && gotNowhere ? [prompt] : [] };
  }
}
