import type { Profile } from '../profiles/profile-file.ts';
import { ROUNDS } from './protocol.ts';

/** pi's own five minutes would hold up a turn that has somewhere else to go. */
const SILENCE_MS = 120_000;

/** pi's retry carries a turn on to the next model, so it must come at once. Pier does the waiting and the giving up. */
export function failoverSettings({ fallback_models }: Profile, followed: Record<string, unknown>): object {
  if (fallback_models.length === 0) return {};
  const maxRetries = ROUNDS * (fallback_models.length + 1);
  return {
    retry: { ...(followed.retry as object), enabled: true, maxRetries, baseDelayMs: 0 },
    httpIdleTimeoutMs: followed.httpIdleTimeoutMs ?? SILENCE_MS,
  };
}
