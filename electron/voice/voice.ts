import type { PierEvent } from '../../shared/events.ts';
import type { Cue } from '../../shared/voice.ts';
import type { Foundation } from '../core.ts';
import { whenAborted } from '../platform/async.ts';
import { Listener } from './listener.ts';
import { Narrator } from './narrator.ts';

/** How long a new conversation's events are kept for the window that started it. */
const BACKLOG_MS = 5000;

type Parts = Pick<Foundation, 'settings' | 'conversations' | 'quick'>;

/** A window's call to listen. */
interface Hearer {
  caller: { isInView(): boolean };
  cancelled: AbortSignal;
  update(cue: Cue): void;
}

/** Decides which window speaks: the one in view, and while none is, the one that spoke last. */
export class Voice {
  readonly #parts: Parts;
  readonly #listeners = new Map<Hearer, Listener>();
  readonly #backlogs = new Map<string, PierEvent[]>();
  #speaker: Hearer | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A reply can begin before the quick prompt has learned which conversation it has started. */
  expectListener(): void {
    const { settings, conversations, quick } = this.#parts;
    if (!settings.read().value.voice.isOn) return;
    const started = quick.state.conversation;
    const conversation = conversations.open.find(({ id }) => id === started);
    if (!conversation) return;
    const { id, events } = conversation;
    this.#backlogs.set(id, []);
    const unsubscribe = events.subscribe((event) => this.#backlogs.get(id)?.push(event));
    setTimeout(() => {
      unsubscribe();
      this.#backlogs.delete(id);
    }, BACKLOG_MS).unref();
  }

  async listen(id: string, call: Hearer): Promise<void> {
    const { settings, conversations } = this.#parts;
    const conversation = await conversations.get(id);
    const narrator = new Narrator(() => settings.read().value.voice.narration);
    const listener = new Listener(conversation, narrator, (cue) => this.#tell(call, cue));
    this.#listeners.set(call, listener);
    this.#chooseSpeaker();

    const backlog = this.#backlogs.get(id);
    this.#backlogs.delete(id);
    if (backlog) for (const event of backlog) listener.hear(event);
    else listener.joinLate();
    const unfollow = conversation.follow({
      onEvent: (event) => {
        if (event.type === 'turn_started') this.#chooseSpeaker();
        listener.hear(event);
      },
      isInView: () => false,
    });

    await whenAborted(call.cancelled);
    unfollow();
    listener.close();
    this.#listeners.delete(call);
    if (this.#speaker === call) this.#speaker = undefined;
  }

  hush(): void {
    for (const listener of this.#listeners.values()) listener.hush();
  }

  #tell(call: Hearer, cue: Cue): void {
    if (cue.type === 'say') this.#chooseSpeaker();
    if (call === this.#speaker) call.update(cue);
  }

  #chooseSpeaker(): void {
    const inView = [...this.#listeners.keys()].findLast(({ caller }) => caller.isInView());
    if (!inView || inView === this.#speaker) return;
    this.#speaker?.update({ type: 'silence' });
    this.#speaker = inView;
  }
}
