import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Core } from '../core.ts';
import { mendHeader, mendSession } from '../history/mend.ts';
import { tipsSince } from '../history/session-file.ts';
import type { Agent } from '../launch/agent.ts';
import type { Launch } from '../launch/planner.ts';
import { Serial, whenAborted } from '../platform/async.ts';
import { readConversation, type StoredConversation } from './restore.ts';

type Parts = Pick<Core, 'home' | 'history' | 'profiles' | 'supervisor'>;

interface Occupant {
  id: string;
  onAgent(agent: Agent): void;
  onRestored(stored: StoredConversation): void;
}

/** The one place from which a session file is written. pi takes no lock, so whoever sat there must be gone first. */
export class Seat {
  agent: Agent | undefined;
  readonly #parts: Parts;
  readonly #occupant: Occupant;
  readonly #moves = new Serial();
  /** How much of the file the transcript stands for. */
  #size: number;

  constructor(parts: Parts, occupant: Occupant, size: number) {
    this.#parts = parts;
    this.#occupant = occupant;
    this.#size = size;
  }

  adopt(agent: Agent): Agent {
    this.agent = agent;
    void agent.ended.then(() => {
      if (this.agent === agent) this.agent = undefined;
    });
    this.#occupant.onAgent(agent);
    return agent;
  }

  /** A pi that runs this launch and knows all that the file holds. */
  agentFor(launch: Launch, interrupted: AbortSignal): Promise<Agent> {
    return this.#moves.run(async () => {
      await this.#catchUp();
      const { agent } = this;
      // A spare can be taken before it has started. What then goes wrong with it may not with a fresh one.
      if (agent?.state === 'starting')
        await Promise.race([agent.currentModel().catch(() => agent.stop()), whenAborted(interrupted)]);
      const isFit = agent && agent.state !== 'stopping' && !agent.remote?.isStale;
      if (isFit && isDeepStrictEqual(agent.options.plan, launch.plan)) return agent;
      await agent?.stop();
      const file = this.#file();
      if (file) await mendHeader(file.path, launch.plan.cwd).then(() => mendSession(file.path));
      return this.adopt(await this.#parts.supervisor.startInTurn(launch, this.#occupant.id, interrupted));
    });
  }

  /** No pi has the file while the work runs. */
  vacate<T>(work: () => Promise<T>): Promise<T> {
    return this.#moves.run(async () => {
      await this.agent?.stop();
      const result = await work();
      await this.#catchUp();
      return result;
    });
  }

  /** Between turns: shows what anyone else has written. */
  catchUp(): Promise<void> {
    return this.#moves.run(() => this.#catchUp());
  }

  /** Reads the file anew if the turn left its branch. Returns whether someone else wrote a branch meanwhile. */
  afterTurn(reachedPi: boolean): Promise<boolean> {
    return this.#moves.run(async () => {
      const { agent } = this;
      const file = this.#file();
      if (!file || file.size === this.#size) return false;
      if (!agent || agent.state === 'stopping') {
        if (reachedPi) this.#size = file.size;
        return false;
      }
      const tips = await tipsSince(file.path, this.#size);
      const [ownsLast, ...ownsOthers] = await Promise.all(tips.map((id) => agent.hasEntry(id)));
      if (agent.state === 'working') return false; // The run that has begun meanwhile will look again.
      if (!ownsLast) await agent.stop();
      if (ownsLast && ownsOthers.length === 0) this.#size = file.size;
      else await this.#readAnew();
      return ownsOthers.includes(false);
    });
  }

  async #catchUp(): Promise<void> {
    const file = this.#file();
    if (!file || file.size === this.#size) return;
    // Extensions write between turns too, and then pi has the entry.
    const [last] = await tipsSince(file.path, file.size);
    if (last && (await this.agent?.hasEntry(last))) {
      this.#size = file.size;
      return;
    }
    await this.agent?.stop();
    await this.#readAnew();
  }

  async #readAnew(): Promise<void> {
    const stored = await readConversation(this.#parts, this.#occupant.id);
    this.#size = stored.size;
    this.#occupant.onRestored(stored);
  }

  #file(): { path: string; size: number } | undefined {
    const path = this.agent?.options.sessionFile ?? this.#parts.history.locate(this.#occupant.id)?.path;
    const size = path && statSync(path, { throwIfNoEntry: false })?.size;
    return path && size ? { path, size } : undefined;
  }
}
