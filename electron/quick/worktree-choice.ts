import { problemOf } from '../../shared/problem.ts';
import type { Worktrees } from '../changes/worktrees.ts';
import type { Log } from '../home/log.ts';
import type { Launch } from '../launch/planner.ts';

/** Whether the next conversation gets a worktree, and the one that was made for it if it could not start at once. */
export class WorktreeChoice {
  isChosen = false;
  readonly #worktrees: Worktrees;
  readonly #log: Log;
  #waiting: { origin: string; cwd: string } | undefined;

  constructor(worktrees: Worktrees, log: Log) {
    this.#worktrees = worktrees;
    this.#log = log;
  }

  /** Plans a launch in a worktree of the folder. A failure leaves none behind, unless its code awaits review. */
  async plan(origin: string, planIn: (cwd: string) => Promise<Launch>): Promise<Launch> {
    if (this.#waiting?.origin !== origin) this.#discardWaiting();
    const cwd = this.#waiting?.cwd ?? (await this.#worktrees.create(origin));
    this.#waiting = undefined;
    try {
      const launch = await planIn(cwd);
      await this.#worktrees.claim(cwd);
      return launch;
    } catch (error) {
      // Trust is given to a path, so the next try must be in the same one.
      if (problemOf(error).review) this.#waiting = { origin, cwd };
      else await this.#worktrees.discard(cwd).catch(this.#log);
      throw error;
    }
  }

  clear(): void {
    this.isChosen = false;
    this.#discardWaiting();
  }

  #discardWaiting(): void {
    if (this.#waiting) this.#worktrees.discard(this.#waiting.cwd).catch(this.#log);
    this.#waiting = undefined;
  }
}
