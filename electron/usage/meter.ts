import type { Usage } from '@earendil-works/pi-ai';
import { remarksOn } from '../companion/remarks.ts';
import type { PiRecord } from '../rpc/records.ts';
import { endingAfter } from '../rpc/translate.ts';
import type { Entry } from './entry.ts';

/** A request that has ended. An extension may report any part of a usage, or none. */
export interface Reading extends Pick<Entry, 'model' | 'kind' | 'outcome' | 'firstTokenMs' | 'streamingMs'> {
  usage: Partial<Usage>;
}

export interface Situation {
  /** The conversation's, which also writes its summaries. */
  model: string;
  isStopping: boolean;
}

/** Picks the model requests out of one conversation's records, and times them. */
export class Meter {
  #sentAt: number | undefined;
  #firstTokenAt: number | undefined;
  /** After a stop in a tool call, pi goes through the motions of one more request, which is never sent. */
  #isIdleRound = false;
  /** While one stands in, it writes the summaries too. */
  #fallback: string | undefined;

  read(record: PiRecord, { model, isStopping }: Situation): Reading | undefined {
    const now = performance.now();
    const aside = (kind: string, model: string, usage: Usage | undefined): Reading | undefined =>
      usage && { kind, model, usage, outcome: 'completed' };

    switch (record.type) {
      case 'turn_start':
        this.#sentAt = now;
        this.#firstTokenAt = undefined;
        this.#isIdleRound = isStopping;
        return undefined;
      case 'message_update':
        if (record.assistantMessageEvent.type.endsWith('_delta')) this.#firstTokenAt ??= now;
        return undefined;
      case 'compaction_end':
        this.#sentAt = now; // It may have come between the round's start and its request.
        return aside('summary', this.#fallback ?? model, record.result?.usage);
      case 'agent_settled':
        this.#fallback = undefined;
        return undefined;
      case 'entry_appended': {
        const { entry } = record;
        return entry.type === 'usage' ? aside('other', `${entry.provider}/${entry.model}`, entry.usage) : undefined;
      }
      case 'message_end': {
        const { message } = record;
        if (message.role === 'toolResult') return aside('tool', '', message.usage);
        if (message.role !== 'assistant' || remarksOn(message).isUnsent) return undefined;
        const { status } = endingAfter(message);
        if (status !== 'completed' && this.#isIdleRound && this.#firstTokenAt === undefined) return undefined;
        const outcome = status === 'completed' ? status : status === 'aborted' || isStopping ? 'stopped' : 'failed';
        const { provider, usage } = message;
        this.#fallback = remarksOn(message).chosen && `${provider}/${message.model}`;
        return { kind: 'reply', model: `${provider}/${message.model}`, usage, outcome, ...this.#takeTimes(now) };
      }
      default:
        return undefined;
    }
  }

  #takeTimes(now: number): Pick<Reading, 'firstTokenMs' | 'streamingMs'> {
    const [sentAt, firstTokenAt] = [this.#sentAt, this.#firstTokenAt];
    this.#sentAt = undefined;
    if (sentAt === undefined || firstTokenAt === undefined) return {};
    return { firstTokenMs: Math.round(firstTokenAt - sentAt), streamingMs: Math.round(now - firstTokenAt) };
  }
}
