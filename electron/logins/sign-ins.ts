import { randomUUID } from 'node:crypto';
import type { AuthEvent, AuthPrompt } from '@earendil-works/pi-ai';
import { PierError, problemOf } from '../../shared/problem.ts';
import type { SignInStep, SignIns } from '../../shared/sign-in.ts';
import type { ProviderState } from '../companion/protocol.ts';
import type { GatewayDesk } from '../gateways/gateway-desk.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import type { Home } from '../home/home.ts';
import { type Errands, unstoredProfile } from '../launch/errands.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import { CAN_SHARE_LOGINS } from './login-file.ts';

interface Parts {
  home: Home;
  gateways: GatewayStore;
  gatewayDesk: GatewayDesk;
  profiles: ProfileStore;
  errands: Errands;
  /** The id of the built-in install, which can always share. */
  builtIn: string;
}

interface Request {
  provider: string;
  profile?: string;
}

function stepOf(event: AuthEvent): SignInStep {
  if (event.type === 'auth_url') return { url: event.url, message: event.instructions };
  if (event.type === 'device_code') return { url: event.verificationUri, code: event.userCode };
  return { message: event.message };
}

/** Subscription sign-ins, through pi's own login flows. The tokens go from pi to its auth.json, and never to Pier. */
export class SignInDesk {
  readonly #parts: Parts;
  readonly #questions = new Map<string, (answer: string) => void>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  list(profile: string | undefined, cancelled: AbortSignal): Promise<SignIns> {
    return this.#parts.errands.run({ profile: this.#keeper(profile), cancelled }, async (agent, { plan, notices }) => {
      const offers = (await agent.errand('providers', null)).flatMap(({ id, signIn, models }) =>
        signIn ? [{ id, name: signIn, isSignedIn: models.length > 0 && !plan.gateways.includes(id) }] : [],
      );
      const shared = plan.links['auth.json'];
      return { offers, notices, keeper: !shared ? 'profile' : shared === this.#parts.home.logins ? 'pier' : 'pi' };
    });
  }

  async start(request: Request, onStep: (step: SignInStep) => void, cancelled: AbortSignal): Promise<void> {
    const { errands, gatewayDesk } = this.#parts;
    const { provider } = request;
    const profile = this.#keeper(request.profile);
    this.#requireRoom(provider, profile, request.profile !== undefined);

    const asked: string[] = [];
    const answerDialog = (title: string): Promise<string> => {
      const prompt = JSON.parse(title) as AuthPrompt;
      const id = randomUUID();
      const detail = prompt.type === 'select' ? { options: [...prompt.options] } : { placeholder: prompt.placeholder };
      asked.push(id);
      onStep({ question: { id, message: prompt.message, isSecret: prompt.type === 'secret', ...detail } });
      return new Promise((resolve) => this.#questions.set(id, resolve));
    };
    // Another extension's dialog has a title that is no JSON, and is cancelled as it would be in a conversation.
    const errand = {
      profile,
      cancelled,
      answerDialog: async (title: string) => (title.startsWith('{') ? answerDialog(title) : undefined),
    };

    const state = await errands
      .run(errand, async (agent) => {
        const find = async (): Promise<ProviderState | undefined> =>
          (await agent.errand('providers', null)).find(({ id }) => id === provider);
        if ((await find())?.signIn) await agent.errand('signIn', { provider }, (event) => onStep(stepOf(event)));
        return find();
      })
      .catch((error) => {
        const problem = problemOf(error);
        throw new PierError(
          problem.code === 'crashed' ? { ...problem, message: 'The sign-in failed.', hint: 'Try again.' } : problem,
        );
      })
      .finally(() => asked.map((id) => this.#questions.delete(id)));
    if (!state?.models.length) {
      const hint = 'Sign in with its own tool, or export the variables that name your account, and try again.';
      throw new PierError({ code: 'key', message: `pi finds no credentials or no models for “${provider}”.`, hint });
    }
    await gatewayDesk.editor.saveSignIn(provider, state.models);
  }

  answer(question: string, answer: string): void {
    this.#questions.get(question)?.(answer);
  }

  async end({ provider, profile }: Request): Promise<void> {
    await this.#parts.errands.run({ profile: this.#keeper(profile) }, (agent) => agent.errand('signOut', { provider }));
  }

  #keeper(profile: string | undefined): Profile {
    return profile ? this.#parts.profiles.get(profile) : unstoredProfile({ pi: this.#parts.builtIn });
  }

  #requireRoom(provider: string, profile: Profile, isStored: boolean): void {
    const refuse = (message: string, hint: string): never => {
      throw new PierError({ code: 'conflict', message, hint });
    };
    const existing = this.#parts.gateways.find(provider);
    if (existing && !existing.signIn)
      refuse(
        `The gateway “${provider}” has the name that pi needs for this sign-in.`,
        'Delete it, and add it under another name.',
      );
    if (profile.gateways?.includes(provider) === false)
      refuse(`The profile “${profile.name}” may not use “${provider}”.`, 'Let it use every gateway first.');
    if (!isStored && !CAN_SHARE_LOGINS)
      refuse('On Windows each profile signs in by itself.', 'Add a profile, and sign in on its page.');
  }
}
