import { randomUUID } from 'node:crypto';
import type { PierEvent } from '../../shared/events.ts';
import { isCommand, type Prompt, type QueuedPrompt } from '../../shared/prompt.ts';

/** The prompts that wait for a turn. Pier holds them until the last moment, since pi's own queue cannot be edited. */
export class Queue {
  readonly #emit: (event: PierEvent) => void;
  #prompts: QueuedPrompt[] = [];

  constructor(emit: (event: PierEvent) => void) {
    this.#emit = emit;
  }

  add(prompt: Prompt, steers: boolean): void {
    this.#set([...this.#prompts, { id: randomUUID(), prompt, steers: steers && !isCommand(prompt) }]);
  }

  steer(id: string, steers: boolean): void {
    this.#set(this.#prompts.map((one) => (one.id === id && !isCommand(one.prompt) ? { ...one, steers } : one)));
  }

  take(isWanted: (queued: QueuedPrompt) => boolean = () => true): Prompt | undefined {
    const taken = this.#prompts.find(isWanted);
    if (taken) this.#set(this.#prompts.filter((other) => other !== taken));
    return taken?.prompt;
  }

  takeAll(): Prompt[] {
    const prompts = this.#prompts.map(({ prompt }) => prompt);
    if (prompts.length > 0) this.#set([]);
    return prompts;
  }

  /** Listed in the order in which they will be sent. */
  #set(prompts: QueuedPrompt[]): void {
    this.#prompts = prompts.toSorted((a, b) => Number(b.steers) - Number(a.steers));
    this.#emit({ type: 'queue', prompts: this.#prompts });
  }
}
