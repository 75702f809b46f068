import { addAbortListener } from 'node:events';
import type { Choices, ConversationSnapshot, ConversationSummary, TurnResult } from '../../shared/conversation.ts';
import type { PierEvent } from '../../shared/events.ts';
import type { Question, QuestionAnswer } from '../../shared/extension-ui.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import { messageText, type Prompt } from '../../shared/prompt.ts';
import { headline } from '../../shared/text.ts';
import { reduceTranscript, type Transcript } from '../../shared/transcript.ts';
import type { TurnWatch } from '../changes/changes.ts';
import { type GateRequest, READING_TOOLS, type Verdict } from '../companion/protocol.ts';
import type { Core } from '../core.ts';
import type { Agent } from '../launch/agent.ts';
import type { AgentOwner } from '../launch/agent-owner.ts';
import type { Launch } from '../launch/planner.ts';
import { whenAborted } from '../platform/async.ts';
import { Signal, type Unsubscribe } from '../platform/signal.ts';
import type { PiRecord } from '../rpc/records.ts';
import { endingAfter, translateRecord } from '../rpc/translate.ts';
import { Approvals } from './approvals.ts';
import { Courier, type CourierParts } from './courier.ts';
import { Questions } from './questions.ts';
import { Queue } from './queue.ts';
import type { StoredConversation } from './restore.ts';
import { Seat } from './seat.ts';
import { Turn, type TurnRequest } from './turn.ts';

export type ConversationParts = CourierParts &
  Pick<Core, 'home' | 'planner' | 'supervisor' | 'changes' | 'history' | 'log'>;

const SHARED_FILE: PierEvent = {
  type: 'notice',
  level: 'warning',
  text: 'Another program wrote to this conversation during the turn. /tree shows its branch.',
};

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
  /** Every event, for those who need to know without showing it to anyone. */
  readonly events = new Signal<[PierEvent]>();
  /** pi's own records, for what events leave out. */
  readonly records = new Signal<[PiRecord]>();
  readonly approvals: Approvals;
  readonly questions = new Questions((event) => this.emit(event));
  readonly queue = new Queue((event) => this.emit(event));
  readonly seat: Seat;
  transcript: Transcript;
  updatedAt: number;
  turn: Turn | undefined;

  readonly #parts: ConversationParts;
  readonly #courier: Courier;
  readonly #followers = new Set<Follower>();
  /** The first of these that is set applies. */
  readonly #modes: { turn?: PermissionMode; chosen?: PermissionMode; profile: PermissionMode };
  #title: string | undefined;
  #isUnread = false;
  #watch: TurnWatch | undefined;

  constructor(parts: ConversationParts, stored: StoredConversation) {
    const { id, profile, cwd, transcript, chosenMode } = stored;
    this.#parts = parts;
    this.#courier = new Courier(this, parts);
    this.id = id;
    this.profile = profile;
    this.cwd = cwd;
    this.transcript = { ...transcript, permissions: chosenMode ?? transcript.permissions };
    this.updatedAt = stored.updatedAt;
    this.#title = stored.title;
    this.#modes = { chosen: chosenMode, profile: transcript.permissions };
    this.approvals = new Approvals(parts, {
      id,
      profile,
      mode: () => this.transcript.permissions,
      cwd: () => this.agent?.options.plan.cwd ?? cwd, // The stored path may since have become a link.
      hostBounds: () => this.agent?.remote?.bounds,
      emit: (event) => this.emit(event),
    });
    this.seat = new Seat(
      parts,
      { id, onAgent: (agent) => this.#employ(agent), onRestored: (again) => this.#restore(again) },
      stored.size,
    );
  }

  get agent(): Agent | undefined {
    return this.seat.agent;
  }

  /** The mode that the user picked for this conversation, in place of its profile's. */
  get chosenMode(): PermissionMode | undefined {
    return this.#modes.chosen;
  }

  get snapshot(): ConversationSnapshot {
    return { id: this.id, profile: this.profile, cwd: this.cwd, transcript: this.transcript };
  }

  get summary(): ConversationSummary {
    const { id, profile, cwd, updatedAt, transcript } = this;
    const quiet = this.#isUnread ? 'unread' : 'idle';
    const waits = transcript.approvals.length + transcript.questions.length > 0;
    const state = waits ? 'needs-you' : this.turn ? 'working' : quiet;
    return { id, profile, cwd, title: this.#title || 'New conversation', updatedAt, state };
  }

  get isInView(): boolean {
    return [...this.#followers].some((follower) => follower.isInView());
  }

  /** Whether all that it holds is also in its file, and nobody is waiting on it. */
  get canBeForgotten(): boolean {
    const holdsMore = this.#isUnread || this.#courier.mustRetract || this.#courier.hasUnusedChoice;
    return !this.agent && !this.turn && !holdsMore && this.#followers.size === 0;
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
    if (!this.isInView) return;
    if (!this.turn) this.seat.catchUp().catch(() => {}); // The next prompt reports what is wrong with the file.
    if (!this.#isUnread) return;
    this.#isUnread = false;
    this.changed.emit();
  }

  /** A new mode applies at once, to waiting approvals too. A new model or thinking level applies from the next turn. */
  configure({ permissions, ...others }: Choices): void {
    if (permissions) Object.assign(this.#modes, { turn: undefined, chosen: permissions });
    this.#courier.hasUnusedChoice ||= Boolean(others.model ?? others.thinking);
    this.#announce(others);
    this.approvals.reconsider();
  }

  /** From a window: runs now, or waits in the queue. */
  submit(prompt: Prompt, steers = false): void {
    if (this.turn) this.queue.add(prompt, steers);
    else void this.run({ prompt, canApprove: true });
  }

  /** `launch` saves planning again what the caller has just planned. */
  run(request: TurnRequest & { prompt: Prompt }, launch?: Launch): Promise<TurnResult> {
    this.requireFree();
    this.#title ||= headline(request.prompt.text);
    return this.#conduct(request, (turn) => this.#deliver(turn, request.prompt, launch));
  }

  requireFree(): void {
    const refuse = (message: string, hint: string): never => {
      throw new PierError({ code: 'conflict', message, hint });
    };
    if (this.turn) refuse('That conversation is in the middle of a turn.', 'Wait for it, or stop it first.');
    if (this.transcript.isInTerminal) refuse('That conversation is open in a terminal.', 'Leave pi there first.');
    if (!this.profile) refuse('That session belongs to your own pi.', 'Choose “Continue in Pier” in the manager.');
  }

  takeUnanswered(): Prompt[] {
    const { unanswered } = this.transcript;
    this.emit({ type: 'unanswered_taken' });
    return unanswered;
  }

  emit(event: PierEvent): void {
    this.transcript = reduceTranscript(this.transcript, [event]);
    this.turn?.observe(event);
    for (const follower of this.#followers) follower.onEvent(event);
    this.events.emit(event);
    if (!/^(turn_started|settled|approval_|question_)/.test(event.type)) return;
    this.updatedAt = Date.now();
    this.changed.emit();
  }

  onRecord(record: PiRecord): void {
    if (record.type === 'agent_start' && !this.turn) this.#attend();
    if (this.turn && record.type === 'message_end' && record.message.role === 'assistant')
      this.turn.afterLastReply = endingAfter(record.message);
    this.records.emit(record);
    const receiptTools = this.agent?.options.plan.httpTools?.receiptTools;
    for (const event of translateRecord(record, this.transcript.items, receiptTools)) this.emit(event);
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

  /** Only windows show dialogs, and a turn of the command line must not hang on one. */
  async answerDialog(_title: string, question: Question): Promise<QuestionAnswer> {
    return this.turn?.request.owner || this.turn?.interrupted.aborted ? undefined : this.questions.ask(question);
  }

  takeSteering(): Prompt | undefined {
    return this.turn?.interrupted.aborted ? undefined : this.queue.take(({ steers }) => steers);
  }

  needsGate(): boolean {
    return this.transcript.permissions !== 'auto';
  }

  #announce({ model = this.transcript.model, thinking = this.transcript.thinking }: Choices = {}): void {
    const { turn, chosen, profile } = this.#modes;
    this.emit({ type: 'configured', model, thinking, permissions: turn ?? chosen ?? profile });
  }

  #employ(agent: Agent): void {
    if (this.transcript.displays.length > 0) this.emit({ type: 'displays_cleared' });
    agent.workFor(this);
    void agent.ended.then(() => {
      this.questions.cancel();
      this.changed.emit();
    });
  }

  #restore({ transcript: { items, earlier, contextTokens, model, thinking }, updatedAt }: StoredConversation): void {
    this.#courier.mustRetract &&= items.findLast((item) => item.kind === 'ending')?.status === 'failed';
    this.emit({ type: 'restored', items, earlier, contextTokens });
    if (this.turn) return;
    this.updatedAt = updatedAt;
    if (!this.#courier.hasUnusedChoice) this.#announce({ model, thinking });
  }

  #conduct(request: TurnRequest, work: (turn: Turn) => Promise<void>): Promise<TurnResult> {
    const turn = new Turn(request);
    const watch = this.#parts.changes.begin(this);
    this.turn = turn;
    this.#watch = watch;
    turn.stopListening = addAbortListener(turn.interrupted, () => this.questions.cancel());
    this.emit({ type: 'turn_started', prompt: request.prompt && messageText(request.prompt) });
    return work(turn)
      .finally(() => watch.end(this.transcript.tally?.key ?? 0))
      .then(
        () => this.#settle(turn),
        (error) => this.#settle(turn, problemOf(error)),
      );
  }

  async #deliver(turn: Turn, prompt: Prompt, planned: Launch | undefined): Promise<void> {
    const { permissions, timeoutSeconds, canApprove } = turn.request;
    const { interrupted } = turn;
    const choice = { profile: this.profile, cwd: this.cwd, model: this.transcript.model, canAsk: canApprove };
    const launch = planned ?? (await Promise.race([this.#parts.planner.plan(choice, true), whenAborted(interrupted)]));
    if (!launch) return;
    const { profile, model, notices } = launch;
    turn.setDeadline(timeoutSeconds ?? profile.timeout_seconds);
    Object.assign(this.#modes, { turn: permissions, profile: profile.permissions });
    this.#announce({ model });
    if (this.transcript.items.length === 0) for (const text of notices) this.emit({ type: 'notice', text });
    await this.#courier.deliver(turn, prompt, launch);
  }

  /** An extension can start a run by itself. */
  #attend(): void {
    const { agent } = this;
    const graceMs = this.#parts.profiles.view(this.profile).grace_seconds * 1000;
    if (agent) void this.#conduct({ canApprove: true }, (turn) => agent.attend(turn.interrupted, graceMs));
  }

  #settle(turn: Turn, failure?: Problem): TurnResult {
    const { ending, unanswered } = turn.end(failure);
    const runsOn = this.agent?.state === 'working';
    const next = ending.status === 'completed' && !runsOn ? this.queue.take() : undefined;
    if (turn.wasDelivered) this.#courier.mustRetract = unanswered.length > 0;
    if (this.#modes.turn) {
      this.#modes.turn = undefined;
      this.#announce();
    }
    this.seat.afterTurn(turn.reachedPi).then((wasShared) => wasShared && this.emit(SHARED_FILE), this.#parts.log);
    if (ending.status !== 'completed') unanswered.push(...this.queue.takeAll());

    this.turn = undefined;
    this.#isUnread = !next && !runsOn && !this.isInView;
    this.emit({ type: 'settled', ...ending, unanswered });
    if (runsOn) this.#attend();
    else if (next) this.submit(next);
    return { ...ending, conversation: this.id, ...turn.yields };
  }
}
