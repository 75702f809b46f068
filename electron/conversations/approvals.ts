import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import type { PierEvent } from '../../shared/events.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import type { GateRequest, Verdict } from '../companion/protocol.ts';
import type { Core } from '../core.ts';
import { type Decision, decide, lacksItsFile } from './permissions.ts';

export type ApprovalParts = Pick<Core, 'home' | 'profiles'>;

/** The conversation whose calls are judged. */
export interface Asker {
  profile: string;
  mode(): PermissionMode;
  /** A real path. */
  cwd(): string;
  emit(event: PierEvent): void;
}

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
  readonly #parts: ApprovalParts;
  readonly #asker: Asker;
  readonly #emit: (event: PierEvent) => void;
  readonly #waiting = new Map<string, Waiting>();

  constructor(parts: ApprovalParts, asker: Asker) {
    this.#parts = parts;
    this.#asker = asker;
    this.#emit = asker.emit;
  }

  /** With no `asking`, there is nobody to ask. */
  async judge(request: GateRequest, asking?: { fromSubAgent: boolean; withdrawn: AbortSignal }): Promise<Verdict> {
    const decision = this.#decide(request);
    if (decision !== 'ask' || !asking) return verdictFor(decision, request);
    return this.#ask(request, asking.fromSubAgent, asking.withdrawn);
  }

  #decide(request: GateRequest): Decision {
    const { path: pierHome, scratch } = this.#parts.home;
    return decide(this.#asker.mode(), request, { cwd: this.#asker.cwd(), pierHome, scratch });
  }

  #ask(request: GateRequest, fromSubAgent: boolean, withdrawn: AbortSignal): Promise<Verdict> {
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
  reconsider(): void {
    for (const { request, close } of [...this.#waiting.values()]) {
      const decision = this.#decide(request);
      if (decision !== 'ask') close(verdictFor(decision, request));
    }
  }
}
