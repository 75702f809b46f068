import { randomUUID } from 'node:crypto';
import type { ConversationSummary } from '../../shared/conversation.ts';
import type { Continuation, ExportFormat, Findings, Found, MessageRef, TreeRow } from '../../shared/history.ts';
import { PierError } from '../../shared/problem.ts';
import { headline } from '../../shared/text.ts';
import type { Core } from '../core.ts';
import { defaultProfile } from '../profiles/default-profile.ts';
import { runnableModels } from '../profiles/models.ts';
import type { CopyOrder } from './copy.ts';
import { sessionFileFor } from './folders.ts';
import type { Located } from './history.ts';
import { mendSession } from './mend.ts';
import type { Choices } from './sidecar.ts';

const EXTENSIONS: Record<ExportFormat, string> = { markdown: 'md', html: 'html' };

/** What the user does to conversations as a whole, with all that it means for the rest of Pier. */
export class HistoryDesk {
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
  }

  async list(limit = Number.POSITIVE_INFINITY): Promise<ConversationSummary[]> {
    await this.#core.history.catchUp();
    return this.#core.history.list(this.#open(), limit);
  }

  async search(query: string, onProgress: (findings: Findings) => void, cancelled: AbortSignal): Promise<Found[]> {
    const { history } = this.#core;
    await history.catchUp();
    for (;;) {
      const { found: indexed, unread } = await history.thread.run('search', query);
      const states = new Map(this.#open().map(({ id, state }) => [id, state]));
      const found = indexed.map((each) => ({ ...each, state: states.get(each.id) ?? each.state }));
      if (unread === 0 || cancelled.aborted) return found;
      onProgress({ found, unread });
    }
  }

  async summary(id: string): Promise<ConversationSummary> {
    const summary = await this.#core.history.summary(id, this.#open());
    if (summary) return summary;
    throw new PierError({ code: 'not_found', message: `There is no conversation “${id}”.`, hint: 'Choose another.' });
  }

  async choose(id: string, change: Choices): Promise<void> {
    await this.#core.history.store((await this.summary(id)).profile, id, change);
  }

  async delete(id: string): Promise<string | undefined> {
    const { history, conversations, quick } = this.#core;
    this.#refuseTerminal(id);
    const token = await conversations.rewrite(id, async () => {
      const located = history.locate(id);
      return located && history.delete(located);
    });
    if (quick.state.conversation === id) quick.open(undefined);
    return token;
  }

  async fork(id: string, upTo: MessageRef): Promise<Continuation> {
    const { history, settings, profiles } = this.#core;
    const { profile } = this.#locate(id);
    const title = `${headline((await this.summary(id)).title.replace(/ \(fork\)$/, ''), 190)} (fork)`;
    const { permissions } = history.choices(profile, id);
    return this.#copy(id, profile || defaultProfile(settings, profiles), { title, permissions }, upTo);
  }

  async adopt(id: string, profile: string): Promise<Continuation> {
    return this.#copy(id, profile, { title: (await this.summary(id)).title });
  }

  tree(id: string): Promise<TreeRow[]> {
    return this.#core.history.thread.run('describeTree', this.#locate(id).path);
  }

  async move(id: string, entry: string): Promise<Continuation> {
    const { history, conversations } = this.#core;
    this.#refuseTerminal(id);
    const { profile, path } = this.#locate(id);
    const draft = await conversations.rewrite(id, () =>
      mendSession(path).then(() => history.thread.run('moveLeaf', path, entry)),
    );
    history.noticeChange(profile, id);
    return { conversation: id, draft };
  }

  async export(
    id: string,
    format: ExportFormat,
    choosePath: (name: string) => Promise<string | undefined>,
  ): Promise<string | undefined> {
    const from = this.#locate(id).path;
    const { title } = await this.summary(id);
    const name = [...(title.match(/[\p{L}\p{M}\p{N}]+/gu)?.join('-') ?? 'conversation')].slice(0, 60).join('');
    const to = await choosePath(`${name}.${EXTENSIONS[format]}`);
    if (to) await this.#core.history.thread.run('exportSession', { from, to, title, format });
    return to;
  }

  async #copy(id: string, name: string, choices: Choices, upTo?: MessageRef): Promise<Continuation> {
    const { home, history, profiles, gateways, profileDesk } = this.#core;
    const { path, profile: origin, isTemporary } = this.#locate(id);
    const profile = profiles.get(name);
    const conversation = randomUUID();
    const to = sessionFileFor(home, { name, history: profile.history && !isTemporary }, conversation);
    const order: CopyOrder = { from: path, to, upTo };
    if (origin !== name) {
      const fallback = profile.model || (await profileDesk.pinModel(profile));
      order.models = { usable: runnableModels(gateways, profile), fallback };
    }
    const draft = await history.thread.run('copySession', order);
    await history.store(name, conversation, choices);
    await this.#core.httpTools.proposals.share(id, conversation);
    return { conversation, draft };
  }

  #open(): ConversationSummary[] {
    return this.#core.conversations.open.map(({ summary }) => summary);
  }

  #locate(id: string): Located {
    const located = this.#core.history.locate(id);
    if (located) return located;
    throw new PierError({
      code: 'not_found',
      message: 'That conversation has no file.',
      hint: 'If it has only just begun, try again after its first reply.',
    });
  }

  #refuseTerminal(id: string): void {
    if (!this.#core.history.locate(id)?.isFromTerminal) return;
    throw new PierError({
      code: 'forbidden',
      message: 'That session belongs to your terminal pi, and Pier only reads it.',
      hint: 'Choose Continue in Pier to get a copy.',
    });
  }
}
