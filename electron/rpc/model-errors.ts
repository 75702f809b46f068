import { splitModel } from '../../shared/models.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import { findRelayedProblem } from '../secrets/relayed-problem.ts';
import { findRejection } from './rejections.ts';

/** pi words the status differently for each API: `401 …`, `… error (401): …`, or Google's `"code": 401`. */
export function statusIn(errorMessage: string): number {
  return Number(/^(\d{3})\b|\((\d{3})\): |"code\\?": ?(\d{3})\b/.exec(errorMessage)?.slice(1).find(Boolean));
}

function diagnose(errorMessage: string, gateway: string, id: string): Pick<Problem, 'code' | 'message' | 'hint'> {
  const status = statusIn(errorMessage);
  const subject = `The gateway “${gateway}”`;
  if (/OAuth.*(refresh|fail)|invalid_grant|Provider is not configured|\/login|sign in again/i.test(errorMessage)) {
    return { code: 'key', message: `The sign-in to “${gateway}” has ended.`, hint: 'Sign in again under Gateways.' };
  }
  const rejection = status === 400 || status === 422 ? findRejection(errorMessage) : undefined;
  if (rejection) {
    const hint = 'Check the gateway under Gateways, or run `pier doctor`, for what can be done.';
    return { code: 'model', message: `${subject} rejects ${rejection.what}.`, hint };
  }
  if (status === 401 || /API_KEY_INVALID|API key not valid/.test(errorMessage)) {
    return {
      code: 'key',
      message: `${subject} refused the key.`,
      hint: `Enter a valid key under Gateways, or with \`pier gateway add ${gateway} --key-stdin\`.`,
    };
  }
  if (status === 403) {
    return {
      code: 'key',
      message: `${subject} does not let this key use “${id}”.`,
      hint: 'Check the key’s scope, or enter another under Gateways.',
    };
  }
  if (
    (status === 404 || status === 400) &&
    /model.*(not found|not_found|not exist)|(unknown|invalid|no such) model|not_found.*model/i.test(errorMessage)
  ) {
    return {
      code: 'model',
      message: `${subject} does not know the model “${id}”.`,
      hint: 'Correct the model’s id under Gateways, or choose another.',
    };
  }
  if (status === 404 || status === 405) {
    return {
      code: 'unreachable',
      message: `${subject} has no such API at its URL.`,
      hint: 'Check its URL and API kind. OpenAI-style URLs usually end in /v1.',
    };
  }
  if (status === 429 || status === 402) {
    return {
      code: 'model',
      message: `${subject} is limiting requests, or the quota is used up.`,
      hint: 'Wait and try again, or choose another model.',
    };
  }
  if (!status && /timed? ?out|^terminated/i.test(errorMessage)) {
    return {
      code: 'model',
      message: `${subject} ${errorMessage.startsWith('terminated') ? 'broke off its reply, or fell silent' : 'does not answer'}.`,
      hint: 'Check that its server is not overloaded and try again, or choose another model.',
    };
  }
  return {
    code: 'model',
    message: `The request to ${gateway}/${id} failed.`,
    hint: 'Try again, or choose another model.',
  };
}

/** Turns the error of a model request into its cause and a next step. The gateway's own words come along as details. */
export function explainModelError(errorMessage: string, model: string): Problem {
  const { gateway, id } = splitModel(model);
  const problem = findRelayedProblem(errorMessage) ?? {
    ...diagnose(errorMessage, gateway, id),
    details: errorMessage.slice(0, 2000),
  };
  return { ...problem, place: { section: 'gateways', id: gateway } };
}

/** pi will not even try a model for which it has no credentials, and then speaks of its own commands. */
export function explainRefusal(
  error: unknown,
  model: string,
  plan: Pick<LaunchPlan, 'profile' | 'gateways' | 'remote'>,
): unknown {
  const { gateway } = splitModel(model);
  const isUnusable =
    error instanceof PierError &&
    /No API key|Model not found|Authentication failed|Unknown provider/i.test(error.message);
  if (!isUnusable || plan.gateways.includes(gateway)) return error;
  return new PierError({
    code: 'key',
    message: `The profile “${plan.profile}” is not signed in to “${gateway}”, or its pi does not have ${model}.`,
    hint: plan.remote
      ? `A sign-in is never sent to a host. Run pi on ${plan.remote.remote.host} and use /login there.`
      : 'Sign in on the profile’s page, under Advanced › Sign-ins.',
    place: profilePlace(plan.profile, 'Sign-ins'),
  });
}
