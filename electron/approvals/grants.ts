import { hash } from 'node:crypto';
import { parseRules, type Rule } from '../../shared/rules.ts';
import type { GateRequest } from '../companion/protocol.ts';

function fingerprint({ tool, input, target }: GateRequest): string {
  const call = [tool, target?.path, tool === 'bash' ? input.command : input];
  return hash('sha256', JSON.stringify(call));
}

/** What the user has allowed for one conversation. */
export class Grants {
  static readonly #kept = new Map<string, Grants>();
  readonly rules: Rule[] = [];
  readonly #calls = new Set<string>();
  readonly #conversation: string;

  private constructor(conversation: string) {
    this.#conversation = conversation;
  }

  /** They last until Pier quits, although an idle conversation is dropped from memory and read again. */
  static of(conversation: string): Grants {
    return Grants.#kept.get(conversation) ?? new Grants(conversation);
  }

  /** Where no rule fits, it is this very call that may come again. */
  add(request: GateRequest, offer: string[] | undefined): void {
    Grants.#kept.set(this.#conversation, this);
    if (offer) this.rules.push(...parseRules(offer).rules);
    else this.#calls.add(fingerprint(request));
  }

  hasCall(request: GateRequest): boolean {
    return this.#calls.size > 0 && this.#calls.has(fingerprint(request));
  }
}
