import type { Approval } from '../../shared/approval.ts';
import type { Client } from '../../shared/client.ts';
import type { PierEvent } from '../../shared/events.ts';
import { describeCall, describeChange } from '../../shared/tool-text.ts';
import { Serial } from '../platform/async.ts';
import { confirm } from './input.ts';
import { note } from './output.ts';

/** Asks at the terminal, one approval at a time. A question is withdrawn if a window answers it first. */
export class TerminalApprovals {
  readonly #client: Client;
  readonly #questions = new Serial();
  readonly #open = new Map<string, AbortController>();

  constructor(client: Client) {
    this.#client = client;
  }

  handle(conversation: string, event: PierEvent): void {
    if (event.type === 'approval_closed') this.#open.get(event.id)?.abort();
    if (event.type !== 'approval_requested') return;
    const closed = new AbortController();
    this.#open.set(event.approval.id, closed);
    // If the app has gone, the turn's own call reports it.
    this.#questions.run(() => this.#ask(conversation, event.approval, closed.signal)).catch(() => {});
  }

  async #ask(conversation: string, approval: Approval, closed: AbortSignal): Promise<void> {
    if (closed.aborted) return;
    const { verb, subject } = describeCall(approval);
    note(
      [
        '',
        ...describeChange(approval).map((hunk) => hunk.text),
        `${approval.fromSubAgent ? 'A sub-agent' : 'pi'} asks: ${verb} ${subject}`,
      ].join('\n'),
    );
    const allow = await confirm('Allow?', closed);
    await this.#client.call('approvals.answer', { conversation, approval: approval.id, allow });
  }
}
