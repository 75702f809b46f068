import type { Conversation } from './conversation.ts';

const IDLE_MS = 5 * 60_000;
const MAX_IDLE = 3;

/** Stops processes that have nothing to do. The conversation's next prompt resumes it in a new one. */
export class IdleAgents {
  /** Oldest first. */
  readonly #timers = new Map<Conversation, NodeJS.Timeout>();

  /** Call when a turn has ended. */
  add(conversation: Conversation): void {
    clearTimeout(this.#timers.get(conversation));
    this.#timers.delete(conversation);
    this.#timers.set(
      conversation,
      setTimeout(() => void this.#release(conversation), IDLE_MS),
    );
    for (const oldest of [...this.#timers.keys()].slice(0, -MAX_IDLE)) void this.#release(oldest);
  }

  async #release(conversation: Conversation): Promise<void> {
    clearTimeout(this.#timers.get(conversation));
    this.#timers.delete(conversation);
    const { agent } = conversation;
    if (!agent) return;
    // A server that the agent started in the background may write to pi's pipes, and would die with them.
    const hasJobs = await agent.hasJobs();
    if (conversation.turn) return;
    if (hasJobs || conversation.transcript.questions.length > 0) setTimeout(() => this.add(conversation), IDLE_MS);
    else await agent.stop();
  }
}
