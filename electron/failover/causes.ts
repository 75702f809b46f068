import { explainModelError, statusIn } from '../rpc/model-errors.ts';
import { findRelayedProblem } from '../secrets/relayed-problem.ts';
import type { Attempt } from './protocol.ts';

/** Each reason to fall back, as it is said of a model. */
export const OUTAGES = {
  quota: 'is out of quota',
  limited: 'is rate-limited',
  silent: 'does not answer',
  down: 'is down',
} as const;

export type Outage = keyof typeof OUTAGES;

/** `unusable` is a fault in one model's set-up, and `refused` one in the request, which no other model would mend. */
export type Cause = Outage | 'unusable' | 'refused';

/** Providers send these under 400, 403 and 429 alike. */
const NO_QUOTA =
  /insufficient[_ ](quota|balance|credits)|quota exceeded|exceeded your current quota|credit balance|usage[_ ]?limit|out of (budget|credits)|budget[_ ](has been )?exceeded/i;

export function isOutage(cause: Cause): cause is Outage {
  return cause in OUTAGES;
}

export function causeOf({ model, error, isRetryable }: Attempt): Cause {
  if (error === undefined) return 'unusable';
  const relayed = findRelayedProblem(error)?.code;
  if (relayed === 'unreachable') return 'down';
  if (relayed) return ['budget', 'gate', 'invalid'].includes(relayed) ? 'refused' : 'unusable';

  const status = statusIn(error);
  if (status === 402 || NO_QUOTA.test(error)) return 'quota';
  if (status === 429) return 'limited';
  if (status === 408 || status >= 500) return 'down';
  if (!status && isRetryable) {
    if (/timed? ?out/i.test(error)) return 'silent';
    return /rate.?limit|too many requests|throttl/i.test(error) ? 'limited' : 'down';
  }
  return status === 404 || explainModelError(error, model).code !== 'model' ? 'unusable' : 'refused';
}
