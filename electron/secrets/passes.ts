import { hash } from 'node:crypto';
import type { ServedCall, Verdict } from '../companion/protocol.ts';

/** Far more than a model asks for in one step. */
const MAX_PASSES = 1000;

function keyOf(caller: string, { tool, input }: ServedCall): string {
  return hash('sha256', JSON.stringify([caller, tool, input]));
}

/**
 * The calls of served tools that the gate has allowed on one lease, and that have not run yet. No clock ends one,
 * because pi runs a step's calls only when the user has decided about all of them.
 */
export class Passes {
  #keys: string[] = [];
  /** The lease's own pi. It calls first, since no command of the agent runs before the gate has been asked. */
  #first: string | undefined;

  /** Whether the caller is the lease's own pi. */
  meet(caller: string): boolean {
    this.#first ??= caller;
    return caller === this.#first;
  }

  /** Pier does not see what is answered in pi's terminal UI, and takes only that pi's word for it. */
  issue(caller: string, call: ServedCall, verdict: Verdict): void {
    if (verdict.allow || (verdict.mayAsk && caller === this.#first))
      this.#keys = [...this.#keys.slice(1 - MAX_PASSES), keyOf(caller, call)];
  }

  redeem(caller: string, call: ServedCall): boolean {
    const index = this.#keys.indexOf(keyOf(caller, call));
    if (index >= 0) this.#keys.splice(index, 1);
    return index >= 0;
  }

  /** When the lease's own pi ends a step, what is left was never meant to run. */
  lapse(caller: string): void {
    if (caller === this.#first) this.#keys = [];
  }
}
