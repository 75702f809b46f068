import { splitModel } from '../../shared/models.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import type { Foundation } from '../core.ts';
import type { Model } from '../gateways/provider.ts';
import { requireModel } from '../profiles/models.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { explainModelError } from '../rpc/model-errors.ts';
import { causeOf, isOutage, OUTAGES } from './causes.ts';
import { Outages } from './outages.ts';
import { ANSWERED_PATH, type Attempt, type Course, NEXT_MODEL_PATH, type Query, ROUNDS } from './protocol.ts';

type Parts = Pick<Foundation, 'broker' | 'gateways' | 'profiles'>;

/** Before the second round. It doubles, as pi's own wait does. */
const WAIT_MS = 2000;

/** A listed model: what its gateway says of it, or why it cannot be used. */
interface Candidate {
  model: string;
  facts?: Model;
  fault?: string;
}

function describe(attempt: Attempt): string {
  const { model, error } = attempt;
  const cause = causeOf(attempt);
  if (isOutage(cause)) return `${model} ${OUTAGES[cause]}.`;
  if (error === undefined) return `${model} was skipped: this profile is not signed in to it, or its pi lacks it.`;
  return `${model} failed: ${explainModelError(error, model).message}`;
}

function nameEach(profile: Profile, listed: Candidate[], attempts: Attempt[]): Problem {
  const latest = new Map(attempts.map((attempt) => [attempt.model, attempt]));
  const lines = listed.flatMap(({ model, fault }) => {
    const attempt = latest.get(model);
    return attempt ? describe(attempt) : (fault ?? []);
  });
  const answers = [...latest.values()].flatMap(({ model, error }) => {
    const problem = error === undefined ? undefined : explainModelError(error, model);
    return problem ? `${model}: ${problem.details?.slice(0, 500) ?? `${problem.message} ${problem.hint}`}` : [];
  });
  return {
    code: 'model',
    message: `No listed model could answer. ${lines.join(' ')}`,
    hint: 'Try again later, or change the profile’s fallbacks.',
    details: answers.join('\n'),
    place: profilePlace(profile.name, 'Models'),
  };
}

/** Tells the companion which of a profile's models to ask next. */
export class Failover {
  readonly #parts: Parts;
  readonly #outages = new Outages();

  constructor(parts: Parts) {
    const { broker, gateways, profiles } = parts;
    this.#parts = parts;
    broker.services.addRoute(NEXT_MODEL_PATH, (query, { plan }) =>
      this.#next(profiles.get(plan.profile), query as Query),
    );
    broker.services.addRoute(ANSWERED_PATH, (answer, { plan }) =>
      this.#outages.end(this.#keyOf(plan.profile, (answer as Attempt).model)),
    );
    // The user may just have mended one.
    gateways.changed.subscribe(() => this.#outages.forgetAll());
  }

  #next(profile: Profile, { chosen, attempts, hasImages }: Query): Course {
    const listed = this.#list(profile, chosen);
    const last = attempts.at(-1);
    const problem = last && this.#takeIn(profile, last, chosen);
    if (problem)
      return {
        problem: attempts.length > 1 && problem.code !== 'budget' ? nameEach(profile, listed, attempts) : problem,
      };

    const triesOf = ({ model }: Candidate): Attempt[] => attempts.filter((attempt) => attempt.model === model);
    const outageOf = ({ model }: Candidate): string | undefined => {
      const outage = this.#outages.of(this.#keyOf(profile.name, model));
      return outage && `${model} ${OUTAGES[outage]}.`;
    };
    const mayPass = (attempt: Attempt): boolean => ['down', 'limited'].includes(causeOf(attempt));
    // A model that is known to fail comes last in its round, and is still better than none.
    const rank = (candidate: Candidate): number => 2 * triesOf(candidate).length + (outageOf(candidate) ? 1 : 0);
    const [next] = listed
      .filter(
        (candidate) => !candidate.fault && triesOf(candidate).length < ROUNDS && triesOf(candidate).every(mayPass),
      )
      .sort((one, other) => rank(one) - rank(other));
    if (!next) return { problem: nameEach(profile, listed, attempts) };

    const { model, facts } = next;
    const round = triesOf(next).length;
    const opensRound = round > 0 && listed.every((candidate) => triesOf(candidate).length <= round);
    const passedOver = listed.slice(0, listed.indexOf(next)).flatMap((candidate) => {
      const attempt = triesOf(candidate).at(-1);
      return attempt ? describe(attempt) : (candidate.fault ?? outageOf(candidate) ?? []);
    });
    const blindness = hasImages && facts && !facts.input?.includes('image') ? ', and cannot see the images' : '';
    const returns = attempts.some((attempt) => attempt.model !== chosen) ? `Back to ${chosen}.` : undefined;
    return {
      model,
      thinking: model === chosen ? undefined : profile.thinking_levels[model],
      notice: model === chosen ? returns : `${passedOver.join(' ')} ${model} takes over${blindness}.`,
      waitMs: round > 0 ? Number(opensRound) * WAIT_MS * 2 ** (round - 1) : undefined,
    };
  }

  /** Remembers an outage. Returns the problem if the failure is no reason to try another model. */
  #takeIn(profile: Profile, attempt: Attempt, chosen: string): Problem | undefined {
    const { model, error = '' } = attempt;
    const cause = causeOf(attempt);
    if (isOutage(cause)) return void this.#outages.note(this.#keyOf(profile.name, model), cause);
    // A wrong key of the first choice would otherwise go unnoticed while another account pays.
    return cause === 'refused' || model === chosen ? explainModelError(error, model) : undefined;
  }

  #list(profile: Profile, chosen: string): Candidate[] {
    const fallbacks = [...new Set(profile.fallback_models)].filter((model) => model !== chosen);
    return [{ model: chosen }, ...fallbacks.map((model) => this.#look(profile, model))];
  }

  #look(profile: Profile, model: string): Candidate {
    try {
      const facts = requireModel(this.#parts.gateways, profile, model);
      return { model, facts: this.#isSignIn(model) ? undefined : facts }; // Only pi knows a sign-in's models well.
    } catch (error) {
      return { model, fault: `${model} was skipped: ${problemOf(error).message}` };
    }
  }

  /** Profiles may be signed in to different accounts, each with its own quota. */
  #keyOf(profile: string, model: string): string {
    return this.#isSignIn(model) ? `${profile} ${model}` : model;
  }

  #isSignIn(model: string): boolean {
    const { gateways } = this.#parts;
    const { gateway } = splitModel(model);
    return Boolean(gateways.findListed(gateway)?.signIn);
  }
}
