import { isDeepStrictEqual } from 'node:util';
import {
  type ConversationSnapshot,
  type ConversationSummary,
  headline,
  type TurnResult,
} from '../../shared/conversation.ts';
import type { PierEvent } from '../../shared/events.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import { reduceTranscript, type Transcript } from '../../shared/transcript.ts';
import type { TurnWatch } from '../changes/changes.ts';
import { type GateRequest, READING_TOOLS, type Verdict } from '../companion/protocol.ts';
import type { Core } from '../core.ts';
import type { Agent, AgentOwner } from '../launch/agent.ts';
import type { Launch } from '../launch/planner.ts';
import { whenAborted } from '../platform/async.ts';
import { Signal, type Unsubscribe } from '../platform/signal.ts';
import type { PiRecord } from '../rpc/records.ts';
import { endingAfter, translateRecord } from '../rpc/translate.ts';
import { Approvals } from './approvals.ts';
import type { StoredConversation } from './restore.ts';
import { Turn, type TurnRequest } from './turn.ts';

export type ConversationParts = Pick<Core, 'home' | 'profiles' | 'planner' | 'supervisor' | 'changes'>;

export interface Follower {
  onEvent(event: PierEvent): void;
  /** Whether the user is looking at it now. */
  isInView(): boolean;
}

/** One pi session and its turns. It outlives its processes: the next prompt starts one if there is none. */
export class Conversation implements AgentOwner {
  readonly id: string;
  readonly profile: string;
  readonly cwd: string;
  /** Its summary, its followers or its process changed. */
  readonly changed = new Signal();
  readonly approvals: Approvals;
  /** pi's own records, for what events leave out. */
  readonly records = new Signal<[PiRecord]>();
  /** Every event, for those who need to know without showing it to anyone. */
  readonly events = new Signal<[PierEvent]>();
  transcript: Transcript;
  updatedAt: number;
  agent: Agent | undefined;
  turn: Turn | undefined;

  readonly #parts: ConversationParts;
  readonly #followers = new Set<Follower>();
  /** The first of these that is set applies. */
  readonly #modes: { turn?: PermissionMode; chosen?: PermissionMode; profile: PermissionMode };
  #isUnread = false;
  #watch: TurnWatch | undefined;
  #turnKey = 0;
  /** pi has the last prompt although it went back into its box, so sending it again would say it twice. */
  #mustRetract = false;

  constructor(parts: ConversationParts, { id, profile, cwd, transcript, updatedAt, chosenMode }: StoredConversation) {
    this.#parts = parts;
    this.id = id;
    this.approvals = new Approvals(parts, {
      profile,
      mode: () => this.transcript.permissions,
      cwd: () => this.agent?.options.plan.cwd ?? cwd, // The stored path may since have become a link.
      emit: (event) => this.emit(event),
    });
    this.profile = profile;
    this.cwd = cwd;
    this.transcript = { ...transcript, permissions: chosenMode ?? transcript.permissions };
    this.updatedAt = updatedAt;
    this.#modes = { chosen: chosenMode, profile: transcript.permissions };
  }

  get snapshot(): ConversationSnapshot {
    return { id: this.id, profile: this.profile, cwd: this.cwd, transcript: this.transcript };
  }

  get summary(): ConversationSummary {
    const { items, sending, approvals } = this.transcript;
    const title = headline(items.find((item) => item.kind === 'user')?.text ?? sending ?? '') || 'New conversation';
    const quiet = this.#isUnread ? 'unread' : 'idle';
    const state = approvals.length > 0 ? 'needs-you' : this.turn ? 'working' : quiet;
    return { id: this.id, profile: this.profile, cwd: this.cwd, title, updatedAt: this.updatedAt, state };
  }

  get isInView(): boolean {
    return [...this.#followers].some((follower) => follower.isInView());
  }

  /** Whether all that it holds is also in its file, and nobody is waiting on it. */
  get canBeForgotten(): boolean {
    return !this.agent && !this.turn && !this.#isUnread && this.#followers.size === 0;
  }

  follow(follower: Follower): Unsubscribe {
    this.#followers.add(follower);
    this.noticeViewers();
    return () => {
      this.#followers.delete(follower);
      this.changed.emit();
    };
  }

  noticeViewers(): void {
    if (!this.#isUnread || !this.isInView) return;
    this.#isUnread = false;
    this.changed.emit();
  }

  /** A new mode applies at once, to waiting approvals too. A new model applies from the next turn. */
  configure({ model, permissions }: { model?: string; permissions?: PermissionMode }): void {
    if (permissions) Object.assign(this.#modes, { turn: undefined, chosen: permissions });
    this.#announce(model);
    this.approvals.reconsider();
  }

  /** From a window: runs now, or after the turn that is running. */
  submit(prompt: string): void {
    if (this.turn) this.emit({ type: 'queue', prompts: [...this.transcript.queue, prompt] });
    else void this.run({ prompt, canApprove: true });
  }

  /** `launch` saves planning again what the caller has just planned. */
  run(request: TurnRequest, launch?: Launch): Promise<TurnResult> {
    if (this.turn) {
      throw new PierError({
        code: 'conflict',
        message: 'That conversation is in the middle of a turn.',
        hint: 'Wait for it, or stop it first.',
      });
    }
    const turn = new Turn(request);
    this.turn = turn;
    this.emit({ type: 'turn_started', prompt: request.prompt });
    this.#turnKey = 0;
    this.#watch = this.#parts.changes.begin(this);
    return this.#deliver(turn, launch)
      .finally(() => this.#watch?.end(this.#turnKey))
      .then(
        () => this.#settle(turn),
        (error) => this.#settle(turn, problemOf(error)),
      );
  }

  /** Shows what its file now holds. */
  restore({ transcript }: StoredConversation): void {
    this.emit({ type: 'restored', items: transcript.items });
  }

  takeUnanswered(): string[] {
    const { unanswered } = this.transcript;
    this.emit({ type: 'unanswered_taken' });
    return unanswered;
  }

  adopt(agent: Agent): Agent {
    this.agent = agent;
    agent.owner = this;
    void agent.ended.then(() => {
      if (this.agent === agent) this.agent = undefined;
      this.changed.emit();
    });
    return agent;
  }

  emit(event: PierEvent): void {
    this.transcript = reduceTranscript(this.transcript, [event]);
    this.turn?.observe(event);
    for (const follower of this.#followers) follower.onEvent(event);
    this.events.emit(event);
    if (!/^(turn_started|settled|approval_)/.test(event.type)) return;
    this.updatedAt = Date.now();
    this.changed.emit();
  }

  onRecord(record: PiRecord): void {
    this.records.emit(record);
    if (record.type === 'message_end' && record.message.role === 'user') this.#turnKey ||= record.message.timestamp;
    if (this.turn && record.type === 'message_end' && record.message.role === 'assistant') {
      this.turn.afterLastReply = endingAfter(record.message);
    }
    for (const event of translateRecord(record)) this.emit(event);
  }

  async judge(request: GateRequest, left: AbortSignal): Promise<Verdict> {
    const { turn, agent } = this;
    const asking = turn?.request.canApprove
      ? { fromSubAgent: request.pid !== agent?.pid, withdrawn: AbortSignal.any([left, turn.interrupted]) }
      : undefined;
    const verdict = await this.approvals.judge(request, asking);
    if (verdict.allow && !READING_TOOLS.includes(request.tool)) await this.#watch?.beforeChange();
    return verdict;
  }

  needsGate(): boolean {
    return this.transcript.permissions !== 'auto';
  }

  #announce(model: string = this.transcript.model): void {
    const { turn, chosen, profile } = this.#modes;
    this.emit({ type: 'configured', model, permissions: turn ?? chosen ?? profile });
  }

  async #deliver(turn: Turn, planned: Launch | undefined): Promise<void> {
    const { prompt, permissions, timeoutSeconds, owner, canApprove } = turn.request;
    const choice = {
      profile: this.profile,
      cwd: this.cwd,
      model: this.transcript.model || undefined,
      canAsk: canApprove,
    };
    const launch =
      planned ?? (await Promise.race([this.#parts.planner.plan(choice, true), whenAborted(turn.interrupted)]));
    if (!launch) return;
    const { profile, model, notices } = launch;
    turn.setDeadline(timeoutSeconds ?? profile.timeout_seconds);
    Object.assign(this.#modes, { turn: permissions, profile: profile.permissions });
    this.#announce(model);
    if (this.transcript.items.length === 0) for (const text of notices) this.emit({ type: 'notice', text });

    const agent = await this.#agentFor(launch);
    if (this.#mustRetract && !owner) await Promise.race([this.#retract(agent, model), whenAborted(turn.interrupted)]);
    await agent.prompt(prompt, model, turn.interrupted, profile.grace_seconds * 1000);
  }

  async #retract(agent: Agent, model: string): Promise<void> {
    await agent.retract(model);
    if (this.#mustRetract) this.emit({ type: 'retracted' });
    this.#mustRetract = false;
  }

  async #agentFor(launch: Launch): Promise<Agent> {
    const { agent } = this;
    if (agent && agent.state !== 'stopping' && isDeepStrictEqual(agent.options.plan, launch.plan)) return agent;
    // pi does not lock its session file, so the old process must be gone before a new one opens it.
    await agent?.stop();
    return this.adopt(this.#parts.supervisor.start(launch, this.id));
  }

  #settle(turn: Turn, failure?: Problem): TurnResult {
    const { ending, isUnanswered } = turn.end(failure);
    const { queue } = this.transcript;
    const [next, ...later] = ending.status === 'completed' ? queue : [];
    const unanswered = [...(isUnanswered ? [turn.request.prompt] : []), ...(next === undefined ? queue : [])];
    if (turn.wasDelivered) this.#mustRetract = isUnanswered;
    if (queue.length > 0) this.emit({ type: 'queue', prompts: later });
    if (this.#modes.turn) {
      this.#modes.turn = undefined;
      this.#announce();
    }

    this.turn = undefined;
    this.#isUnread = next === undefined && !this.isInView;
    this.emit({ type: 'settled', ...ending, unanswered });
    if (next !== undefined) this.submit(next);
    return { ...ending, conversation: this.id, text: turn.text, usage: turn.usage };
  }
}
