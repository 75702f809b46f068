import { setTimeout } from 'node:timers/promises';
import type { AssistantMessage } from '@earendil-works/pi-ai';
import type { ExtensionAPI, ExtensionContext } from '@earendil-works/pi-coding-agent';
import { splitModel } from '../../shared/models.ts';
import { describeProblem } from '../../shared/problem.ts';
import {
  ANSWERED_PATH,
  type Attempt,
  CHOICE_ENTRY,
  type Course,
  FAILOVER_VARIABLE,
  GIVES_UP,
  GOES_ON,
  NEXT_MODEL_PATH,
  type Query,
  type Selection,
} from '../failover/protocol.ts';
import { callRoute } from './ask-pier.ts';
import { modelLibrary } from './host.ts';
import { remarksOn, withRemarks } from './remarks.ts';
import { tell } from './tell.ts';
import { currentModel, isTrial } from './this-pi.ts';

function hasImages(ctx: ExtensionContext): boolean {
  return ctx.sessionManager.getBranch().some((entry) => {
    const content = entry.type === 'message' && 'content' in entry.message && entry.message.content;
    return Array.isArray(content) && content.some(({ type }) => type === 'image');
  });
}

/** Switches pi to the model that Pier names, and back at the end of the turn. pi's own retry repeats the request. */
class Switcher {
  readonly #pi: ExtensionAPI;
  /** Set while a fallback stands in. */
  #detour: { chosen: Selection; model: string } | undefined;
  #attempts: Attempt[] = [];
  /** For the next message to carry. */
  #notice: string | undefined;
  #lastToAnswer: string | undefined;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  async begin(ctx: ExtensionContext, bringsImages: boolean): Promise<void> {
    const course = await this.#move(ctx, bringsImages);
    this.#notice = 'problem' in course ? undefined : course.notice;
  }

  async amend(original: AssistantMessage, ctx: ExtensionContext): Promise<AssistantMessage> {
    const { stopReason, errorMessage: error = '' } = original;
    const model = currentModel(ctx);
    const chosen = this.#chosen(ctx);
    // pi 0.84 takes the name from the gateway's answer, which may be another than the one listed.
    const message =
      model === chosen.model ? original : withRemarks({ ...original, model: splitModel(model).id }, { chosen });
    if (ctx.signal?.aborted || stopReason === 'aborted' || remarksOn(message).problem) return message;
    if (stopReason !== 'error') return this.#accept(message, model);

    const library = await modelLibrary();
    if (library.isContextOverflow(message)) return message; // pi summarizes, and asks again.
    const isRetryable = library.isRetryableAssistantError(message);
    this.#attempts.push({ model, error, isRetryable });
    this.#notice = undefined;
    const course = await this.#move(ctx);
    if ('problem' in course) {
      if (!isRetryable && this.#attempts.length === 1) return message;
      if (ctx.mode !== 'rpc') tell(ctx, describeProblem(course.problem));
      return withRemarks({ ...message, errorMessage: GIVES_UP }, { error, problem: course.problem });
    }
    const { notice, waitMs } = course;
    if (waitMs) await setTimeout(waitMs, undefined, { signal: ctx.signal }).catch(() => {});
    // pi 0.84 would retry in spite of a stop.
    if (ctx.signal?.aborted) return { ...message, stopReason: 'aborted' };
    // A further round is told of only if it leads somewhere.
    if (waitMs !== undefined) this.#notice = notice;
    const remarks = { error, notice: waitMs === undefined ? notice : undefined };
    return withRemarks({ ...message, content: [], errorMessage: GOES_ON }, remarks);
  }

  async end(ctx: ExtensionContext): Promise<void> {
    this.#attempts = [];
    this.#notice = undefined;
    this.#lastToAnswer = undefined;
    const chosen = this.#chosen(ctx);
    if (chosen.model !== currentModel(ctx)) await this.#select(ctx, chosen, chosen);
  }

  /** In pi's terminal UI the user may have chosen another model meanwhile. */
  #chosen(ctx: ExtensionContext): Selection {
    const model = currentModel(ctx);
    return this.#detour?.model === model ? this.#detour.chosen : { model, thinking: this.#pi.getThinkingLevel() };
  }

  #accept(message: AssistantMessage, model: string): AssistantMessage {
    const notice = this.#notice;
    if (model !== this.#lastToAnswer || this.#attempts.length > 0) callRoute(ANSWERED_PATH, { model }).catch(() => {});
    this.#lastToAnswer = model;
    this.#attempts = [];
    this.#notice = undefined;
    return notice ? withRemarks(message, { notice }) : message;
  }

  async #move(ctx: ExtensionContext, bringsImages = false): Promise<Course> {
    const chosen = this.#chosen(ctx);
    const query: Query = { chosen: chosen.model, attempts: this.#attempts, hasImages: bringsImages || hasImages(ctx) };
    const course = await callRoute<Course>(NEXT_MODEL_PATH, query);
    if ('problem' in course || course.model === currentModel(ctx)) return course;
    if (await this.#select(ctx, { model: course.model, thinking: course.thinking ?? chosen.thinking }, chosen)) {
      if (course.notice && ctx.mode !== 'rpc') tell(ctx, course.notice);
      return course;
    }
    this.#attempts.push({ model: course.model });
    return this.#move(ctx, bringsImages);
  }

  async #select(ctx: ExtensionContext, { model, thinking }: Selection, chosen: Selection): Promise<boolean> {
    const { gateway, id } = splitModel(model);
    const exact = ctx.modelRegistry.find(gateway, id);
    if (!exact || !(await this.#pi.setModel(exact).catch(() => false))) return false;
    if (thinking) this.#pi.setThinkingLevel(thinking); // pi takes the nearest level that the model has.
    this.#detour = model === chosen.model ? undefined : { chosen, model };
    if (this.#detour) this.#pi.appendEntry(CHOICE_ENTRY, chosen);
    return true;
  }
}

export function applyFailover(pi: ExtensionAPI): void {
  // Check and Verify are about one model.
  if (!process.env[FAILOVER_VARIABLE] || isTrial()) return;
  const switcher = new Switcher(pi);
  pi.on('before_agent_start', (event, ctx) => switcher.begin(ctx, 'images' in event && Boolean(event.images?.length)));
  pi.on('message_end', async ({ message }, ctx) =>
    message.role === 'assistant' ? { message: await switcher.amend(message, ctx) } : undefined,
  );
  pi.on('agent_settled', (_event, ctx) => switcher.end(ctx));
}
