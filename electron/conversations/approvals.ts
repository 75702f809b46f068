import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import type { Answer, Approval } from '../../shared/approval.ts';
import type { PierEvent } from '../../shared/events.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { PierError } from '../../shared/problem.ts';
import type { Rule } from '../../shared/rules.ts';
import { TOUR } from '../../shared/tour.ts';
import {
  allowIfFound,
  type Bounds,
  type Decision,
  isProtected,
  localBounds,
  refusal,
  verdictFor,
} from '../approvals/decision.ts';
import { Grants } from '../approvals/grants.ts';
import { offersFor } from '../approvals/offers.ts';
import { lookWithin } from '../approvals/present.ts';
import { previewOf } from '../approvals/preview.ts';
import { decideWithRules, savedRules } from '../approvals/standing.ts';
import { type GateRequest, type Verdict, WRITING_TOOLS } from '../companion/protocol.ts';
import type { Core } from '../core.ts';

export type ApprovalParts = Pick<Core, 'home' | 'profiles'>;

/** The conversation whose calls are judged. */
export interface Asker {
  /** Without it, what is allowed for the conversation lasts only as long as its `Approvals`. */
  id: string;
  profile: string;
  mode(): PermissionMode;
  /** A real path. */
  cwd(): string;
  /** In place of this machine's, while pi runs on a host. */
  hostBounds?(): Bounds | undefined;
  emit(event: PierEvent): void;
}

interface Asking {
  fromSubAgent: boolean;
  withdrawn: AbortSignal;
}

interface Waiting {
  request: GateRequest;
  approval: Approval;
  close(verdict: Verdict): void;
}

const STOPPED = refusal('The turn was stopped.');
const CHANGED = 'The file changed while you were deciding, so this is asked again.';

/** The tool calls of one conversation that wait for the user. */
export class Approvals {
  readonly #parts: ApprovalParts;
  readonly #asker: Asker;
  readonly #grants: Grants;
  readonly #waiting = new Map<string, Waiting>();

  constructor(parts: ApprovalParts, asker: Asker) {
    this.#parts = parts;
    this.#asker = asker;
    this.#grants = Grants.of(asker.id);
  }

  /** With no `asking`, there is nobody to ask. */
  async judge(request: GateRequest, asking?: Asking): Promise<Verdict> {
    const decision = this.#decide(request);
    return decision === 'ask' && asking ? this.#ask(request, asking) : verdictFor(decision, request);
  }

  /** The rules that an answer would save in the profile. None, once the approval has closed. */
  rulesToSave(id: string, offer = 0): string[] {
    const approval = this.#waiting.get(id)?.approval;
    if (!approval) return [];
    const rules = approval.offers[offer];
    if (rules && approval.savesIn) return rules;
    throw new PierError({ code: 'invalid', message: 'No such rule was offered.', hint: 'Allow the call once.' });
  }

  /** An answer that comes after the approval has closed changes nothing. */
  answer(id: string, { allow, keep, offer = 0, reason }: Answer): void {
    const waiting = this.#waiting.get(id);
    if (!waiting) return;
    const { request, approval, close } = waiting;
    if (!allow) return close(refusal(`The user refused this call${reason?.trim() ? `: ${reason.trim()}` : '.'}`));
    if (keep === 'conversation' && approval.canRepeat) this.#grants.add(request, approval.offers[offer]);
    close(verdictFor(allowIfFound(request), request));
    this.reconsider();
  }

  /** For one that has waited too long. The model reads the reason. */
  refuse(id: string, reason: string): void {
    this.#waiting.get(id)?.close(refusal(reason));
  }

  /** After a change of mode or of rules, settles the calls that would no longer be asked about. */
  reconsider(): void {
    for (const { request, close } of [...this.#waiting.values()]) {
      const decision = this.#decide(request);
      if (decision !== 'ask') close(verdictFor(decision, request));
    }
  }

  get #bounds(): Bounds {
    return this.#asker.hostBounds?.() ?? localBounds(this.#parts.home, this.#asker.cwd());
  }

  get #saved(): ReturnType<typeof savedRules> {
    return savedRules(this.#parts.profiles, this.#asker.profile);
  }

  get #rules(): Rule[] {
    return [...this.#saved.rules, ...this.#grants.rules];
  }

  #decide(request: GateRequest): Decision {
    const decision = decideWithRules(this.#asker.mode(), request, this.#bounds, this.#rules);
    if (decision !== 'ask' || !this.#grants.hasCall(request)) return decision;
    return allowIfFound(request);
  }

  /** A yes is to the diff that was shown, so it does not hold for a file that has changed since. */
  async #ask(request: GateRequest, asking: Asking, isRepeated = false): Promise<Verdict> {
    const { tool, target } = request;
    const revision = async (): Promise<string> =>
      target && WRITING_TOOLS.includes(tool) ? (await lookWithin(this.#bounds, target.path)).revision : '';
    const shown = await revision();
    const approval = await this.#describe(request, asking.fromSubAgent);
    if (approval.preview && isRepeated) approval.preview.remark = `${CHANGED} ${approval.preview.remark ?? ''}`.trim();

    // Reading the file took a moment.
    if (asking.withdrawn.aborted) return STOPPED;
    const decision = this.#decide(request);
    if (decision !== 'ask') return verdictFor(decision, request);

    const verdict = await this.#wait(request, approval, asking.withdrawn);
    return verdict.allow && (await revision()) !== shown ? this.#ask(request, asking, true) : verdict;
  }

  async #describe(request: GateRequest, fromSubAgent: boolean): Promise<Approval> {
    const { tool, input, target } = request;
    const { profile } = this.#asker;
    const preview = await previewOf(request, this.#bounds);
    // What is allowed only for this conversation is not counted on, since an offer may be saved for good.
    const { rules, mistakes } = this.#saved;
    const offers = offersFor(request, rules, this.#bounds);
    return {
      ...{ id: randomUUID(), tool, fromSubAgent, preview, offers, mistakes },
      input: target ? { ...input, path: target.path } : input,
      canRepeat: !isProtected(request, this.#bounds),
      savesIn: offers.length > 0 && profile !== TOUR ? profile : undefined,
    };
  }

  #wait(request: GateRequest, approval: Approval, withdrawn: AbortSignal): Promise<Verdict> {
    const { id } = approval;
    return new Promise((resolve) => {
      const listener = addAbortListener(withdrawn, () => close(STOPPED));
      const unsubscribe = this.#parts.profiles.changed.subscribe(() => this.reconsider());
      const close = (verdict: Verdict): void => {
        if (!this.#waiting.delete(id)) return;
        listener[Symbol.dispose]();
        unsubscribe();
        this.#asker.emit({ type: 'approval_closed', id });
        resolve(verdict);
      };
      this.#waiting.set(id, { request, approval, close });
      this.#asker.emit({ type: 'approval_requested', approval });
    });
  }
}
