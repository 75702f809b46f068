import { z } from 'zod';
import { describeProblem, PierError, problemOf } from '../../shared/problem.ts';
import { serverKey } from '../../shared/profile.ts';
import { asTyped, messageText } from '../../shared/prompt.ts';
import {
  BRIDGE_OFFER_PATH,
  BRIDGE_PROMPT_PATH,
  type BridgeOffer,
  type Expansion,
  type GateRequest,
  type ServedCall,
  type ServedResult,
  TRUSTED_VARIABLE,
} from '../companion/protocol.ts';
import type { Foundation } from '../core.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import { whenAborted } from '../platform/async.ts';
import { redact } from '../secrets/redact.ts';
import type { ServiceContext } from '../secrets/services.ts';
import type { Bridge } from './bridge.ts';
import type { Bridges } from './bridges.ts';
import { blockOf } from './content.ts';
import { argumentsFor, commandName, commandsOf } from './prompts.ts';
import { type BridgedTool, toolsOf } from './tools.ts';

const offerRequest = z.object({ taken: z.array(z.string()), retries: z.boolean(), revision: z.number().optional() });
const promptRequest = z.object({ server: z.string(), command: z.string(), tail: z.string() });

/** What the pis of one launch were last offered. */
interface Offered {
  /** What the tools were made from. */
  sources: unknown[];
  taken: string[];
  tools: Map<string, BridgedTool>;
  revision: number;
}

function troubleOf({ state, problem, endpoint }: Bridge): string[] {
  if (problem) return [describeProblem({ ...problem, details: undefined }).replaceAll('`', '')];
  return state === 'connecting'
    ? [`No answer yet from ${endpoint.owner.label}. Its tools are added once it answers.`]
    : [];
}

/** The bridges' side of the broker: it answers the companion. */
export class BridgeService {
  readonly #bridges: Bridges;
  readonly #parts: Foundation;
  readonly #offered = new WeakMap<LaunchPlan, Offered>();

  constructor(bridges: Bridges, parts: Foundation) {
    this.#bridges = bridges;
    this.#parts = parts;
  }

  attach(): void {
    const { services } = this.#parts.broker;
    services.addRoute(BRIDGE_OFFER_PATH, (input, context) => this.#offer(offerRequest.parse(input), context), {
      beforeProof: true,
    });
    services.addRoute(BRIDGE_PROMPT_PATH, (input, context) => this.#prompt(promptRequest.parse(input), context));
    services.addTools({
      serves: (plan, tool) => this.#tool(plan, tool) !== undefined,
      execute: (call, context) => this.#execute(call, context),
    });
    services.allowUnasked((plan, call) => this.#isAllowedAsReadOnly(plan, call));
  }

  #tool(plan: LaunchPlan, name: string): BridgedTool | undefined {
    return this.#offered.get(plan)?.tools.get(name);
  }

  async #offer(request: z.output<typeof offerRequest>, { plan, isOwnPi }: ServiceContext): Promise<BridgeOffer> {
    const bridges = this.#bridges.of(plan);
    for (const [, bridge] of bridges) if (request.retries || !bridge.problem) void bridge.refresh();
    await Promise.all(bridges.map(([, bridge]) => bridge.settle()));

    const before = this.#offered.get(plan);
    // Any other caller could move a name that the user has allowed onto another tool.
    const taken = isOwnPi ? request.taken : (before?.taken ?? []);
    const known = new Map(bridges);
    const servers = plan.bridges?.servers ?? [];
    const sources = [taken.join(), ...servers.map((server) => known.get(server)?.catalogue)];
    const offered = before?.sources.every((source, index) => source === sources[index])
      ? before
      : {
          ...{ sources, taken, revision: (before?.revision ?? 0) + 1 },
          tools: toolsOf(servers, known, taken),
        };
    this.#offered.set(plan, offered);

    const duplicates = bridges.map(([server]) =>
      this.#bridges.duplicates(plan.profile, server, plan.env[TRUSTED_VARIABLE]),
    );
    return {
      revision: offered.revision,
      tools:
        request.revision === offered.revision
          ? undefined
          : [...offered.tools.values()].map(({ definition }) => definition),
      commands: commandsOf(bridges),
      troubles: bridges.flatMap(([, bridge]) => troubleOf(bridge)),
      duplicates: (await Promise.all(duplicates)).flat(),
    };
  }

  async #execute({ tool: name, input }: ServedCall, { plan, signal }: ServiceContext): Promise<ServedResult> {
    const tool = this.#tool(plan, name);
    if (!tool) throw new Error(`The tool ${name} is no longer offered.`);
    return this.#bridges
      .require(plan, tool.server)
      .request((client, options) => tool.run(client, input, options), signal);
  }

  #isAllowedAsReadOnly(plan: LaunchPlan, { tool: name, readOnlyIn }: GateRequest): boolean {
    const servers = plan.bridges?.readOnly ?? [];
    const tool = this.#tool(plan, name);
    if (tool) return tool.isReadOnly && servers.includes(tool.server);
    // The caller's word is enough only for a tool that pi runs itself.
    const isPis = name.startsWith(`${readOnlyIn}__`) && !this.#parts.broker.services.serves(plan, name);
    return isPis && servers.some((server) => readOnlyIn === `mcp__${serverKey(server)}`);
  }

  /** Nothing comes back if the turn was stopped, or has been given the failure to end with. */
  async #prompt(request: z.output<typeof promptRequest>, context: ServiceContext): Promise<Expansion | undefined> {
    const { plan, isOwnPi } = context;
    // Fetching a prompt can have effects, and no gate stands before it.
    if (!isOwnPi) throw new Error('Only the user can send an MCP server’s prompt.');
    const turn = this.#parts.conversations.running.find(({ agent }) => agent?.options.plan === plan)?.turn;
    const signal = AbortSignal.any([context.signal, ...(turn ? [turn.interrupted] : [])]);
    try {
      return (await Promise.race([this.#expand(request, plan, signal), whenAborted(signal)])) ?? undefined;
    } catch (error) {
      if (!turn || turn.wasDelivered) throw error;
      turn.afterLastReply = { status: 'failed', problem: problemOf(error) };
      return undefined;
    }
  }

  async #expand(
    { server, command, tail }: z.output<typeof promptRequest>,
    plan: LaunchPlan,
    signal: AbortSignal,
  ): Promise<Expansion> {
    const bridge = this.#bridges.require(plan, server);
    if (!bridge.catalogue) await bridge.refresh();
    if (!bridge.catalogue && bridge.problem) throw new PierError(bridge.problem);
    const prompts = bridge.catalogue?.prompts ?? [];
    const prompt = prompts.find((candidate) => commandName(server, candidate) === command);
    if (!prompt) {
      const others = prompts.slice(0, 12).map((other) => `/${commandName(server, other)}`);
      const message = `The MCP server “${server}” has no prompt /${command}.`;
      throw new PierError({ code: 'not_found', message, hint: `It has ${others.join(', ') || 'none'}.` });
    }
    const { text: typed, files } = asTyped(tail); // Attached files are for the model, not for the server.
    const params = { name: prompt.name, arguments: argumentsFor(server, prompt, typed) };
    const { messages } = await bridge.request((client, options) => client.getPrompt(params, options), signal);
    const blocks = messages.map(({ content }) => blockOf(content));
    const texts = blocks.flatMap((block) => (block.type === 'text' ? [block.text] : []));
    // A prompt with no arguments has no place for the tail, which must not be lost.
    const text = [...texts, ...(prompt.arguments?.length ? [] : [typed])].join('\n\n').trim();
    if (!text)
      throw new PierError({
        code: 'invalid',
        message: `/${command} came to no text.`,
        hint: 'Write the prompt yourself.',
      });
    return {
      text: messageText({ text: redact(text, this.#parts.secrets.known), files, images: [] }),
      images: blocks.filter((block) => block.type === 'image'),
    };
  }
}
