import type { Rotation } from '../../shared/rotation.ts';
import { counted } from '../../shared/text.ts';

const HOUR_MS = 3_600_000;

/** How much of its life a conversation has used. */
export interface Wear {
  /** Milliseconds since the epoch. */
  startedAt: number;
  turns: number;
  tokens: number;
}

/** The limit that a conversation has reached, such as “200 turns”, if it has reached one. */
export function reachedLimit({ startedAt, ...used }: Wear, limits: Rotation, now: number): string | undefined {
  const { turns, tokens, hours } = limits;
  if (turns && used.turns >= turns) return counted(turns, 'turn');
  if (tokens && used.tokens >= tokens) return counted(tokens, 'token');
  if (hours && now - startedAt >= hours * HOUR_MS) return counted(hours, 'hour');
  return undefined;
}
