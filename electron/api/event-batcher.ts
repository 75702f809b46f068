import type { PierEvent } from '../../shared/events.ts';

/** Text still flows at this pace, and drawing it is most of a turn's cost. */
const INTERVAL_MS = 60;

/**
 * Sends the first event after a pause at once, and those that follow it in batches. It uses a timer and not an
 * animation frame, which a hidden window never gets.
 */
export class EventBatcher {
  readonly #send: (events: PierEvent[]) => void;
  #events: PierEvent[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(send: (events: PierEvent[]) => void) {
    this.#send = send;
  }

  add(event: PierEvent): void {
    const last = this.#events.at(-1);
    // Each snapshot of a tool's output holds all the earlier ones.
    if (event.type === 'tool_output' && last?.type === 'tool_output' && last.id === event.id) this.#events.pop();
    this.#events.push(event);
    if (!this.#timer) this.#tick();
  }

  /** Sends what is left. */
  close(): void {
    clearTimeout(this.#timer);
    if (this.#events.length > 0) this.#send(this.#events.splice(0));
  }

  #tick(): void {
    this.#timer = this.#events.length > 0 ? setTimeout(() => this.#tick(), INTERVAL_MS) : undefined;
    if (this.#timer) this.#send(this.#events.splice(0));
  }
}
