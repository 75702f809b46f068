// What Pier and the companion say to each other about failover.
import type { Problem } from '../../shared/problem.ts';
import type { ThinkingLevel } from '../../shared/thinking.ts';

/** Set for a profile that lists fallbacks. */
export const FAILOVER_VARIABLE = 'PIER_FAILOVER';
export const NEXT_MODEL_PATH = '/failover/next';
export const ANSWERED_PATH = '/failover/answered';
/** The kind of session entry that says what the user chose, after pi has recorded a fallback in its place. */
export const CHOICE_ENTRY = 'pier.choice';

/** How often a model whose failure may pass is asked for one reply. */
export const ROUNDS = 3;

/** pi decides by an error's words whether to ask again. It does for the first of these, and not for the second. */
export const GOES_ON = 'Service unavailable, so Pier tries the next listed model.';
export const GIVES_UP = 'No listed model could answer.';

export interface Selection {
  model: string;
  thinking?: ThinkingLevel;
}

export interface Attempt {
  model: string;
  /** None if pi does not have the model, or is not signed in to it. */
  error?: string;
  /** Whether pi would try again after such an error. */
  isRetryable?: boolean;
}

export interface Query {
  chosen: string;
  /** Those that have failed since the last reply. The last is news. */
  attempts: Attempt[];
  hasImages: boolean;
}

export interface Move extends Selection {
  notice?: string;
  /** Set when every model has had its try, and this is another. */
  waitMs?: number;
}

export type Course = Move | { problem: Problem };
