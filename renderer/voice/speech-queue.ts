import { type Cue, TOOLS_TOPIC, type Utterance } from '../../shared/voice.ts';

/** Plays to the end, or until its signal is aborted. */
export type Play = () => Promise<void>;
/** Gets a text ready to be played. */
export type Prepare = (text: string, signal: AbortSignal) => Promise<Play>;

/** The one that plays, and the next. */
const PREPARED = 2;
/** Tools run faster than they can be named. */
const MAX_WAITING_TOOLS = 3;

interface Entry extends Utterance {
  canceller: AbortController;
  ready?: Promise<Play>;
}

interface Watcher {
  onSpeaking(isSpeaking: boolean): void;
  /** All that waited has been dropped. */
  onFailure(error: unknown): void;
}

function whenAborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
}

/** Says utterances in order, with the next one made ready while one plays. */
export class SpeechQueue {
  readonly #prepare: Prepare;
  readonly #watcher: Watcher;
  /** The first is being said. */
  #entries: Entry[] = [];
  #isRunning = false;

  constructor(prepare: Prepare, watcher: Watcher) {
    this.#prepare = prepare;
    this.#watcher = watcher;
  }

  take(cue: Cue): void {
    if (cue.type === 'say') this.#add(cue);
    else this.#drop(({ topic }) => cue.type === 'silence' || topic === cue.topic);
    for (const entry of this.#entries.slice(0, PREPARED)) void this.#ready(entry);
    if (!this.#isRunning && this.#entries.length > 0) void this.#run();
  }

  #add(utterance: Utterance): void {
    if (utterance.topic === TOOLS_TOPIC) {
      const waiting = this.#entries.slice(1).filter(({ topic }) => topic === TOOLS_TOPIC);
      if (waiting.length >= MAX_WAITING_TOOLS) this.#drop((entry) => entry === waiting[0]);
    }
    const position = utterance.isUrgent ? 1 : this.#entries.length;
    this.#entries.splice(position, 0, { ...utterance, canceller: new AbortController() });
  }

  #drop(matches: (entry: Entry) => boolean): void {
    for (const entry of this.#entries.filter(matches)) entry.canceller.abort();
    this.#entries = this.#entries.filter(({ canceller }) => !canceller.signal.aborted);
  }

  #ready(entry: Entry): Promise<Play> {
    entry.ready ??= this.#prepare(entry.text, entry.canceller.signal);
    entry.ready.catch(() => {}); // It is reported when its turn comes.
    return entry.ready;
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    this.#watcher.onSpeaking(true);
    for (let [entry, next] = this.#entries; entry; [entry, next] = this.#entries) {
      const { signal } = entry.canceller;
      try {
        const ready = this.#ready(entry);
        if (next) void this.#ready(next);
        // Getting ready can take seconds, and silence must not wait for it.
        const play = await Promise.race([ready, whenAborted(signal)]);
        if (!signal.aborted) await play?.();
      } catch (error) {
        if (signal.aborted) continue;
        this.#drop(() => true);
        this.#watcher.onFailure(error);
      }
      if (this.#entries[0] === entry) this.#entries.shift();
    }
    this.#isRunning = false;
    this.#watcher.onSpeaking(false);
  }
}
