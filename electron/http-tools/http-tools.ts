import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { isProposalTool } from '../../shared/receipts.ts';
import type { ServedCall, ServedResult } from '../companion/protocol.ts';
import type { Foundation } from '../core.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import { tryParseObject } from '../platform/json.ts';
import type { HttpTool } from '../profiles/http-tool-tables.ts';
import { serverSlots } from '../secrets/server-routes.ts';
import type { ServiceContext } from '../secrets/services.ts';
import { type Answer, connectTo, holdsSecret, isSuccess, MAX_ANSWER_KB, toolOwner } from './backend.ts';
import type { Proposal } from './proposal-files.ts';
import { recordedText } from './proposal-text.ts';
import { Proposals } from './proposals.ts';
import { holdsRoundedNumber, OUTCOMES_PATH } from './protocol.ts';

const resolutionSchema = z.object({
  target: z.string().trim().min(1).max(2000),
  summary: z.string().nullish(),
  plan: z.unknown().optional(),
});

function toolIn(plan: LaunchPlan, name: string): HttpTool | undefined {
  return plan.httpTools?.tools.find((tool) => tool.name === name);
}

function termsOf(tool: HttpTool, input: ServedCall['input'], { text, isCut }: Answer): Proposal['terms'] {
  const { data } = resolutionSchema.safeParse(isCut ? undefined : tryParseObject(text));
  if (!data) {
    const fault = isCut
      ? `is over ${MAX_ANSWER_KB} KB`
      : 'is not a JSON object with a "target" of 1 to 2,000 characters';
    throw new Error(`Nothing was proposed, because the backend's answer ${fault}:\n${text.slice(0, 2000)}`);
  }
  if (holdsRoundedNumber(data.plan))
    throw new Error('Nothing was proposed: the plan has a number too large to keep exactly. It must be sent as text.');
  const headers = Object.fromEntries(Object.entries(tool.headers).filter((entry) => !holdsSecret(...entry)));
  return { tool: tool.name, input, ...data, summary: data.summary ?? undefined, url: tool.apply_url ?? '', headers };
}

/** Executes the tools that profiles declare. */
export class HttpTools {
  readonly proposals: Proposals;
  readonly #parts: Foundation;

  constructor(parts: Foundation) {
    this.#parts = parts;
    this.proposals = new Proposals(parts);
    const { services } = parts.broker;
    services.addTools({
      serves: (plan, name) => toolIn(plan, name) !== undefined,
      execute: (call, context) => this.#execute(call, context),
    });
    services.allowUnasked((plan, { tool }) => isProposalTool(tool) && toolIn(plan, tool) !== undefined);
    services.addRoute(OUTCOMES_PATH, (ids) =>
      this.proposals.outcomes([ids].flat().flatMap((id) => z.uuid().safeParse(id).data ?? [])),
    );
  }

  async #execute({ tool: name, input }: ServedCall, { plan, signal }: ServiceContext): Promise<ServedResult> {
    const tool = toolIn(plan, name) as HttpTool;
    const owner = toolOwner(plan.profile, name);
    // No plan is made of a profile whose commands, with their origins, have not been reviewed.
    for (const { value, origin } of serverSlots(tool))
      if (value.kind === 'command') await this.#parts.secrets.agree(value, owner, origin);

    const call = await connectTo(this.#parts, { ...tool, owner }, false);
    const answer = await call({ method: tool.method, input, idempotencyKey: randomUUID(), signal });
    if (!isSuccess(answer))
      throw new Error(`The backend answered with status ${answer.status}.\n${answer.text}`.trim());
    // Most likely a proxy's sign-in page, which is no evidence of anything.
    if (answer.isWebPage && plan.httpTools?.receiptTools.includes(name))
      throw new Error('The backend answered with a web page, so whether the call took effect is unknown.');
    if (!isProposalTool(name)) return { content: [{ type: 'text', text: answer.text }] };
    return this.#propose(plan, termsOf(tool, input, answer));
  }

  async #propose(plan: LaunchPlan, terms: Proposal['terms']): Promise<ServedResult> {
    const conversation = this.#parts.conversations.running.find(({ agent }) => agent?.options.plan === plan);
    const { owner, canApprove } = conversation?.turn?.request ?? {};
    const id = randomUUID();
    const conversations = conversation ? [conversation.id] : [];
    const proposal: Proposal = { id, profile: plan.profile, conversations, at: Date.now(), terms, state: 'waiting' };
    await this.proposals.record(proposal, canApprove ? owner : undefined);
    return {
      content: [{ type: 'text', text: recordedText(proposal) }],
      details: { proposal: id, target: terms.target },
    };
  }
}
