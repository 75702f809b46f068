import type { ExtensionAPI, ExtensionContext, InputEvent, InputEventResult } from '@earendil-works/pi-coding-agent';
import { messageOf } from '../../shared/problem.ts';
import { callRoute } from './ask-pier.ts';
import {
  BRIDGE_KEY,
  BRIDGE_OFFER_PATH,
  BRIDGE_PROMPT_PATH,
  BRIDGES_VARIABLE,
  type BridgeOffer,
  ERRAND_VARIABLE,
  type Expansion,
  type ServedTool,
} from './protocol.ts';
import { registerServedTool } from './served-tool.ts';

const COMMAND = /^\/(([\w-]+):\S+)\s*(.*)$/s;

/** Keeps what this pi has registered in line with what Pier's bridges offer. */
class Offers {
  readonly #pi: ExtensionAPI;
  /** Each definition as JSON. pi cannot forget a tool, so one that has gone stays here, empty and switched off. */
  readonly #tools = new Map<string, string>();
  readonly #commands = new Set<string>();
  #revision: number | undefined;
  #told: string[] = [];

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  /** With `retries`, Pier tries again to reach a server that has failed. */
  async sync(ctx: ExtensionContext, retries: boolean): Promise<BridgeOffer> {
    const taken = this.#pi.getAllTools().flatMap(({ name }) => (this.#tools.has(name) ? [] : [name]));
    const offer = await callRoute<BridgeOffer>(BRIDGE_OFFER_PATH, { taken, retries, revision: this.#revision });
    this.#revision = offer.revision;
    if (offer.tools) this.#register(offer.tools.filter(({ name }) => !taken.includes(name)));
    if (ctx.mode === 'tui') this.#listCommands(offer.commands);
    return offer;
  }

  /** Says each thing once, for as long as it holds. */
  tell(ctx: ExtensionContext, { troubles, duplicates }: BridgeOffer): void {
    for (const text of [...troubles, ...duplicates].filter((news) => !this.#told.includes(news))) {
      if (ctx.mode === 'rpc' && troubles.includes(text)) ctx.ui.setStatus(BRIDGE_KEY, text);
      else ctx.ui.notify(text, 'warning');
    }
    this.#told = [...troubles, ...duplicates];
  }

  /** Whether a skill or a template of pi's has the name. */
  isOthers(command: string): boolean {
    return !this.#commands.has(command) && this.#pi.getCommands().some(({ name }) => name === command);
  }

  #register(tools: ServedTool[]): void {
    const offered = new Set(tools.map(({ name }) => name));
    const gone = [...this.#tools].flatMap(([name, known]) => (known && !offered.has(name) ? [name] : []));
    const back = [...offered].filter((name) => this.#tools.get(name) === '');
    for (const tool of tools) {
      const definition = JSON.stringify(tool);
      if (this.#tools.get(tool.name) !== definition) registerServedTool(this.#pi, tool);
      this.#tools.set(tool.name, definition);
    }
    for (const name of gone) this.#tools.set(name, '');
    if (gone.length + back.length > 0)
      this.#pi.setActiveTools([...this.#pi.getActiveTools().filter((name) => !gone.includes(name)), ...back]);
  }

  /** Only for the terminal's completions. What such a command sends is expanded as input, like a window's. */
  #listCommands(commands: BridgeOffer['commands']): void {
    for (const { name, description } of commands) {
      if (this.#commands.has(name) || this.isOthers(name)) continue;
      this.#commands.add(name);
      this.#pi.registerCommand(name, {
        description,
        handler: async (tail) => this.#pi.sendUserMessage(`/${name} ${tail}`, { deliverAs: 'followUp' }),
      });
    }
  }
}

/** As input and not as a command, a prompt starts its run before pi answers, so the turn waits for the reply. */
async function expand(request: object, { images = [] }: InputEvent, ctx: ExtensionContext): Promise<InputEventResult> {
  try {
    const expansion = await callRoute<Expansion | null>(BRIDGE_PROMPT_PATH, request);
    if (expansion) return { action: 'transform', text: expansion.text, images: [...expansion.images, ...images] };
  } catch (error) {
    ctx.ui.notify(messageOf(error), 'error');
  }
  return { action: 'handled' };
}

export async function offerBridges(pi: ExtensionAPI): Promise<void> {
  const servers = process.env[BRIDGES_VARIABLE]?.split(',');
  if (!servers) return;
  const offers = new Offers(pi);

  pi.on('session_start', async (_event, ctx) => {
    // Whatever fails here is tried again, and reported, with the first prompt.
    const synced = offers.sync(ctx, true).catch(() => {});
    // These two look at pi's commands or tools without sending a prompt.
    if (ctx.mode === 'tui' || process.env[ERRAND_VARIABLE]) await synced;
  });
  pi.on('input', async (event, ctx) => {
    const offer = await offers.sync(ctx, true);
    const [, command = '', server = '', tail] = COMMAND.exec(event.text) ?? [];
    if (servers.includes(server) && !offers.isOthers(command)) return expand({ server, command, tail }, event, ctx);
    offers.tell(ctx, offer);
    return { action: 'continue' };
  });
  pi.on('turn_end', async ({ toolResults }, ctx) => {
    if (toolResults.length > 0 && !ctx.signal?.aborted) offers.tell(ctx, await offers.sync(ctx, false));
  });
}
