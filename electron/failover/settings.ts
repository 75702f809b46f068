import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { readText } from '../home/files.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { ROUNDS } from './protocol.ts';

/** pi's own five minutes would hold up a turn that has somewhere else to go. */
const SILENCE_MS = 120_000;

/** pi's retry carries a turn on to the next model, so it must come at once. Pier does the waiting and the giving up. */
export function failoverSettings({ fallback_models }: Profile, followed: Record<string, unknown>): object {
  if (fallback_models.length === 0) return {};
  const maxRetries = ROUNDS * (fallback_models.length + 1);
  const retry = followed.retry as { provider?: object } | undefined;
  return {
    retry: { ...retry, enabled: true, maxRetries, baseDelayMs: 0, provider: { ...retry?.provider, maxRetries: 0 } },
    httpIdleTimeoutMs: followed.httpIdleTimeoutMs ?? SILENCE_MS,
  };
}

/** pi ranks a trusted project's settings above Pier's, and has no flag that ranks higher still. */
export function failoverNotices({ fallback_models }: Profile, trustedFolder: string | undefined): string[] {
  if (fallback_models.length === 0 || !trustedFolder) return [];
  const path = join(trustedFolder, '.pi', 'settings.json');
  const setsRetry = parse(readText(path) ?? '')?.retry !== undefined;
  return setsRetry ? [`${path} sets “retry”, which can slow failover or turn it off. Remove it there.`] : [];
}
