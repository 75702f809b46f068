/** For a pi that keeps no conversation, and so has nothing to save when it is stopped. */
const ERRAND_GRACE_MS = 2000;

/** On which an agent is given a piece of work. */
export interface Terms {
  model: string;
  interrupted: AbortSignal;
  /** How long pi has to heed an interruption before it is stopped. */
  graceMs: number;
}

export function errandTerms(model: string, interrupted: AbortSignal): Terms {
  return { model, interrupted, graceMs: ERRAND_GRACE_MS };
}
