import { NO_USAGE } from '../../shared/conversation.ts';
import type { Ending, PierEvent, Usage } from '../../shared/events.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import type { Problem } from '../../shared/problem.ts';

type Outcome = Omit<Ending, 'unanswered'>;

export interface TurnRequest {
  prompt: string;
  /** A client that owns the turn, and besides windows is alone in being allowed to answer for it. */
  owner?: object;
  /** Whether anyone can be asked. */
  canApprove: boolean;
  /** For this turn only. */
  permissions?: PermissionMode;
  timeoutSeconds?: number;
}

/** One prompt on its way to being settled: what it has produced, and whether it is being cut short. */
export class Turn {
  readonly request: TurnRequest;
  text = '';
  usage: Usage = NO_USAGE;
  /** How it ends if nothing else intervenes. */
  afterLastReply: Outcome = { status: 'completed' };

  readonly #interrupter = new AbortController();
  #interruption: Outcome | undefined;
  #deadline: NodeJS.Timeout | undefined;
  #wasDelivered = false;
  #wasAnswered = false;

  constructor(request: TurnRequest) {
    this.request = request;
  }

  /** Aborted when the turn is to stop, and at the latest when it ends. */
  get interrupted(): AbortSignal {
    return this.#interrupter.signal;
  }

  interrupt(outcome: Outcome = { status: 'aborted' }): void {
    this.#interruption ??= outcome;
    this.#interrupter.abort();
  }

  setDeadline(seconds: number | undefined): void {
    if (seconds === undefined) return;
    const problem: Problem = {
      code: 'timed_out',
      message: `The turn was stopped at its time limit of ${seconds} s.`,
      hint: 'Send a prompt to carry on, or raise the limit.',
    };
    this.#deadline = setTimeout(() => this.interrupt({ status: 'timed_out', problem }), seconds * 1000);
  }

  observe(event: PierEvent): void {
    if (event.type === 'user') this.#wasDelivered = true;
    if (event.type !== 'reply') return;
    const sum = (field: keyof Usage): number => this.usage[field] + event.usage[field];
    this.usage = {
      input: sum('input'),
      output: sum('output'),
      cacheRead: sum('cacheRead'),
      cacheWrite: sum('cacheWrite'),
      cost: sum('cost'),
    };
    if (event.failed) return;
    this.#wasAnswered = true;
    this.text = event.text || this.text;
  }

  end(failure: Problem | undefined): Ending {
    clearTimeout(this.#deadline);
    const outcome =
      this.#interruption ?? (failure ? { status: 'failed' as const, problem: failure } : this.afterLastReply);
    this.#interrupter.abort();
    const isUnanswered =
      outcome.status === 'failed' ? !this.#wasAnswered : outcome.status !== 'completed' && !this.#wasDelivered;
    return { ...outcome, unanswered: isUnanswered ? [this.request.prompt] : [] };
  }
}
