import { randomUUID } from 'node:crypto';
import type { Choices, ConversationSummary, TurnResult } from '../../shared/conversation.ts';
import type { PierEvent } from '../../shared/events.ts';
import { PierError } from '../../shared/problem.ts';
import { EMPTY_TRANSCRIPT } from '../../shared/transcript.ts';
import type { Launch } from '../launch/planner.ts';
import { coalesced } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import type { PiRecord } from '../rpc/records.ts';
import { Conversation, type ConversationParts } from './conversation.ts';
import { IdleAgents } from './idle-agents.ts';
import { readConversation, type StoredConversation } from './restore.ts';
import type { Spares } from './spares.ts';

/** The conversations that are in use. The others exist only as files, and opening one starts no process. */
export class Conversations {
  readonly changed = new Signal();
  readonly events = new Signal<[Conversation, PierEvent]>();
  readonly records = new Signal<[Conversation, PiRecord]>();
  readonly #parts: ConversationParts;
  readonly #spares: Spares;
  readonly #open = new Map<string, Conversation>();
  readonly #inTerminal = new Set<string>();
  readonly #unattended = new Set<Conversation>();
  readonly #idle = new IdleAgents();

  constructor(parts: ConversationParts, spares: Spares) {
    this.#parts = parts;
    this.#spares = spares;
    // So that a session which a terminal is writing can be watched.
    parts.history.changed.subscribe(() => {
      for (const conversation of this.open) conversation.noticeViewers();
    });
  }

  get open(): Conversation[] {
    return [...this.#open.values()];
  }

  get running(): Conversation[] {
    return this.open.filter((conversation) => conversation.turn);
  }

  /**
   * The caller starts its first turn at once. `onUnderWay` is called when starting another pi can no longer delay it.
   * Without that, the spares are left for someone who is waiting.
   */
  create(launch: Launch, onUnderWay?: () => void): Conversation {
    const { profile, model, plan } = launch;
    const spare = onUnderWay && this.#spares.take(launch);
    const id = spare?.options.conversation ?? randomUUID();
    const transcript = { ...EMPTY_TRANSCRIPT, model, permissions: profile.permissions };
    const conversation = this.#register({
      id,
      profile: profile.name,
      cwd: plan.cwd,
      transcript,
      updatedAt: Date.now(),
      size: 0,
    });
    if (spare) conversation.seat.adopt(spare);

    const unsubscribe = conversation.events.subscribe(({ type }) => {
      if (type !== 'text' && type !== 'thinking' && type !== 'reply' && type !== 'settled') return;
      unsubscribe();
      onUnderWay?.();
    });
    return conversation;
  }

  /** Runs a turn that nobody is likely to follow up, so its pi is stopped rather than kept in place of another's. */
  async runUnattended(conversation: Conversation, ...turn: Parameters<Conversation['run']>): Promise<TurnResult> {
    this.#unattended.add(conversation);
    try {
      const result = await conversation.run(...turn);
      // A prompt that the user queued goes on. A run that an extension starts would have no limits.
      if (conversation.turn?.request.prompt) return result;
      conversation.turn?.interrupt();
      await conversation.seat.vacate(async () => {}).catch(this.#parts.log);
      return result;
    } finally {
      this.#unattended.delete(conversation);
    }
  }

  async get(id: string): Promise<Conversation> {
    const open = this.#open.get(id);
    if (open) return open;
    const stored = await readConversation(this.#parts, id);
    return this.#open.get(id) ?? this.#register(stored);
  }

  exists(id: string): boolean {
    return this.#open.has(id) || this.#parts.history.locate(id) !== undefined;
  }

  /** The mode is stored, so that a conversation that was told to be careful still is when it is next opened. */
  async configure(conversation: Conversation, choices: Choices): Promise<void> {
    conversation.configure(choices);
    if (choices.permissions)
      await this.#parts.history.store(conversation.profile, conversation.id, { permissions: choices.permissions });
  }

  /** For a profile that is about to move or go, and has no turn running. Its files are all that is left of them. */
  async close(profile: string): Promise<void> {
    const closing = this.open.filter((conversation) => conversation.profile === profile);
    for (const { id } of closing) this.#open.delete(id);
    await Promise.all(closing.map(({ agent }) => agent?.stop()));
  }

  list(): Promise<ConversationSummary[]> {
    return this.#parts.history.list(this.open.map(({ summary }) => summary));
  }

  /** Runs work on a conversation's file while no pi has it, and then shows what the file holds, if it is still there. */
  async rewrite<T>(id: string, work: () => Promise<T>): Promise<T> {
    const conversation = await this.get(id);
    conversation.requireFree();
    const result = await conversation.seat.vacate(work);
    if (!this.#parts.history.locate(id)) this.#open.delete(id);
    this.changed.emit();
    return result;
  }

  /** It need not have a file yet. */
  async lendToTerminal(id: string): Promise<void> {
    if (this.#inTerminal.has(id))
      throw new PierError({
        code: 'conflict',
        message: 'That conversation is open in another terminal.',
        hint: 'Leave pi there first.',
      });
    const open = this.#open.get(id);
    open?.requireFree();
    this.#inTerminal.add(id);
    open?.emit({ type: 'in_terminal', isOn: true });
    await open?.seat.vacate(async () => {});
  }

  takeBack(id: string): void {
    this.#inTerminal.delete(id);
    const open = this.#open.get(id);
    open?.emit({ type: 'in_terminal', isOn: false });
    open?.seat.catchUp().catch(() => {}); // The next prompt reports what is wrong with the file.
    const profile = this.#parts.history.locate(id)?.profile;
    if (profile) this.#parts.history.noticeChange(profile, id);
  }

  #register(stored: StoredConversation): Conversation {
    const conversation = new Conversation(this.#parts, stored);
    this.#open.set(conversation.id, conversation);
    if (this.#inTerminal.has(conversation.id)) conversation.emit({ type: 'in_terminal', isOn: true });
    // Checked a moment later, so that one window can take a conversation over from another.
    const forgetIfUnused = coalesced(() => {
      if (conversation.canBeForgotten && this.#open.get(conversation.id) === conversation)
        this.#open.delete(conversation.id);
    });
    forgetIfUnused();
    conversation.changed.subscribe(() => {
      forgetIfUnused();
      this.changed.emit();
    });
    conversation.events.subscribe((event) => {
      if (event.type === 'settled') {
        if (!this.#unattended.has(conversation)) this.#idle.add(conversation);
        this.#parts.history.noticeChange(conversation.profile, conversation.id);
      }
      this.events.emit(conversation, event);
    });
    conversation.records.subscribe((record) => this.records.emit(conversation, record));
    return conversation;
  }
}
