import type { Core } from '../core.ts';

/** Watches one turn's folder. Neither method rejects. */
export interface TurnWatch {
  /** Awaited after each tool call that could change files has been allowed, and before it runs. */
  beforeChange(): Promise<void>;
  /** Awaited before the turn settles. `turn` is the time of its first prompt. */
  end(turn: number): Promise<void>;
}

export class Changes {
  constructor(_parts: Pick<Core, 'home' | 'environment' | 'log' | 'history'> & { mark: string }) {}

  begin(_conversation: { id: string; profile: string; cwd: string }): TurnWatch {
    return { beforeChange: async () => {}, end: async () => {} };
  }
}
