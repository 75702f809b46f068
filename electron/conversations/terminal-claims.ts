import { addAbortListener } from 'node:events';
import { basename } from 'node:path';
import type { CheckIn } from '../companion/protocol.ts';
import type { Conversations } from './conversations.ts';

/** The conversations that one `pier pi` has open, by the process that writes each. Process 0 is the one about to start. */
export class TerminalClaims {
  readonly #conversations: Conversations;
  readonly #left: AbortSignal;
  readonly #claims = new Map<number, string>();

  constructor(conversations: Conversations, left: AbortSignal) {
    this.#conversations = conversations;
    this.#left = left;
    addAbortListener(left, () => {
      for (const id of this.#claims.values()) conversations.takeBack(id);
    });
  }

  /** Throws if the conversation is in use. Otherwise it resolves once no pi of Pier's has the file. */
  async claim({ pid, sessionFile }: CheckIn): Promise<void> {
    const id = sessionFile && basename(sessionFile, '.jsonl');
    const before = this.#claims.get(pid) ?? this.#claims.get(0);
    if (id && id !== before) await this.#conversations.lendToTerminal(id);
    if (before && before !== id) this.#conversations.takeBack(before);
    this.#claims.delete(0);
    this.#claims.delete(pid);
    if (id && this.#left.aborted) this.#conversations.takeBack(id);
    else if (id) this.#claims.set(pid, id);
  }
}
