import { addAbortListener } from 'node:events';
import type { PierEvent } from '../../shared/events.ts';
import type { Cue } from '../../shared/voice.ts';
import type { Conversation } from '../conversations/conversation.ts';
import type { Narrator } from './narrator.ts';

/** Follows one conversation for one window, and leaves out what the user did not ask to hear. */
export class Listener {
  readonly #conversation: Conversation;
  readonly #narrator: Narrator;
  readonly #tell: (cue: Cue) => void;
  /** The turn belongs to a schedule or to the command line. */
  #isOthers = false;
  #isHushed = false;
  #onStop: Disposable | undefined;

  constructor(conversation: Conversation, narrator: Narrator, tell: (cue: Cue) => void) {
    this.#conversation = conversation;
    this.#narrator = narrator;
    this.#tell = tell;
    this.#watchTurn();
  }

  /** Reads past what is there already, so that speech takes up at a sentence's start and outside a code block. */
  joinLate(): void {
    const { items, approvals } = this.#conversation.transcript;
    const reply = items.findLast((item) => item.kind === 'reply');
    if (reply?.state === 'streaming') this.#narrator.cuesFor({ type: 'text', delta: reply.text });
    for (const approval of approvals) this.hear({ type: 'approval_requested', approval });
  }

  hear(event: PierEvent): void {
    if (event.type === 'turn_started') this.#watchTurn();
    if (event.type === 'turn_started' || event.type === 'user') this.#isHushed = false;
    const cues = this.#isOthers ? [] : this.#narrator.cuesFor(event);
    // A turn that waits for the user must not wait unheard.
    for (const cue of cues) if (!this.#isHushed || cue.type !== 'say' || cue.isUrgent) this.#tell(cue);
    if (event.type !== 'settled') return;
    this.#isOthers = false;
    this.close();
  }

  hush(): void {
    this.#isHushed = true;
    this.#tell({ type: 'silence' });
  }

  close(): void {
    this.#onStop?.[Symbol.dispose]();
  }

  #watchTurn(): void {
    const { turn } = this.#conversation;
    this.#isOthers = Boolean(turn?.request.owner);
    // pi may take a while to settle after a stop. The signal also fires at a turn's own end, which is over at once.
    const hushIfStopped = (): void => queueMicrotask(() => this.#conversation.turn === turn && this.hush());
    this.#onStop = turn && addAbortListener(turn.interrupted, hushIfStopped);
  }
}
