import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import type { PierEvent } from '../../shared/events.ts';
import type { GateRequest, Verdict } from '../companion/protocol.ts';
import { type Decision, lacksItsFile } from './permissions.ts';

interface Waiting {
  request: GateRequest;
  close(verdict: Verdict): void;
}

const refusal = (reason: string): Verdict => ({ allow: false, reason });
const notFound = (request: GateRequest): Verdict => refusal(`No such file or directory: ${request.target?.path}`);

/** What the model reads for a call that nobody has to be asked about. */
export function verdictFor(decision: Decision, request: GateRequest): Verdict {
  if (decision === 'allow') return { allow: true };
  if (decision === 'missing') return notFound(request);
  if (decision === 'refuse') return refusal('Refused: this conversation may only read inside its working folder.');
  return refusal('Refused: this needs the user’s approval, and there is nobody to ask.');
}

/** The tool calls of one conversation that wait for the user. */
export class Approvals {
  readonly #emit: (event: PierEvent) => void;
  readonly #waiting = new Map<string, Waiting>();

  constructor(emit: (event: PierEvent) => void) {
    this.#emit = emit;
  }

  ask(request: GateRequest, fromSubAgent: boolean, withdrawn: AbortSignal): Promise<Verdict> {
    const id = randomUUID();
    return new Promise((resolve) => {
      const listener = addAbortListener(withdrawn, () => close(refusal('The turn was stopped.')));
      const close = (verdict: Verdict): void => {
        listener[Symbol.dispose]();
        this.#waiting.delete(id);
        this.#emit({ type: 'approval_closed', id });
        resolve(verdict);
      };
      this.#waiting.set(id, { request, close });
      const input = request.target ? { ...request.input, path: request.target.path } : request.input;
      this.#emit({ type: 'approval_requested', approval: { id, tool: request.tool, input, fromSubAgent } });
    });
  }

  /** An answer that comes after the approval has closed changes nothing. */
  answer(id: string, allow: boolean): void {
    const waiting = this.#waiting.get(id);
    if (!waiting) return;
    if (!allow) waiting.close(refusal('The user refused this call.'));
    else waiting.close(lacksItsFile(waiting.request) ? notFound(waiting.request) : { allow: true });
  }

  /** After a change of mode, settles the calls that the new mode would not have asked about. */
  reconsider(decide: (request: GateRequest) => Decision): void {
    for (const { request, close } of [...this.#waiting.values()]) {
      const decision = decide(request);
      if (decision !== 'ask') close(verdictFor(decision, request));
    }
  }
}
