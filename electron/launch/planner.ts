import { readFileSync } from 'node:fs';
import type { Target } from '../../shared/conversation.ts';
import { splitModel } from '../../shared/models.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import type { Installs } from '../installs/installs.ts';
import { realFolder } from '../platform/paths.ts';
import type { Resources } from '../platform/resources.ts';
import { requireModel, usableGateways } from '../profiles/models.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import type { Broker } from '../secrets/broker.ts';
import { gatewayOwner, type Secrets } from '../secrets/secrets.ts';
import { allSlots, sharedSlots } from '../secrets/slots.ts';
import { agentEnvironment } from './environment.ts';
import { type LaunchPlan, planLaunch } from './plan.ts';
import type { UserEnvironment } from './user-environment.ts';

/** A profile, and whatever the user chose in place of its defaults. */
export type Choice = Pick<Target, 'profile'> & Partial<Target>;

/** A choice that has been checked as far as it can be without starting pi. */
export interface Launch {
  profile: Profile;
  model: string;
  plan: LaunchPlan;
}

interface Parts {
  home: Home;
  resources: Resources;
  installs: Installs;
  profiles: ProfileStore;
  gateways: GatewayStore;
  secrets: Secrets;
  broker: Broker;
  environment: UserEnvironment;
}

/** Gathers what a launch plan is made from, and names whatever is wrong with it. */
export class Planner {
  readonly #parts: Parts;
  readonly #companionSource: string;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#companionSource = readFileSync(parts.resources.companion, 'utf8');
  }

  /** Only what the user asked for may bring back a keychain prompt that they refused. */
  async plan(choice: Choice, askedByUser: boolean): Promise<Launch> {
    const { home, resources, installs, profiles, gateways, secrets, broker, environment } = this.#parts;
    const profile = profiles.get(choice.profile);
    const model = choice.model ?? profile.model;
    const cwd = this.#folder(profile, choice.cwd);
    await this.#loadSecrets(profile, model, askedByUser);

    const slots = gateways.list().flatMap(({ provider }) => (provider ? allSlots(provider) : []));
    const keys = (await Promise.all(slots.map((slot) => secrets.peek(slot)))).flat();
    const rules = { passed: profile.pass_env, keys, toolFolders: resources.tools };
    const plan = planLaunch({
      profile,
      gateways: usableGateways(gateways, profile),
      install: await installs.resolve(profile.pi),
      cwd,
      agentDir: home.agentDir(profile.name),
      sessionDir: home.sessions(profile.name),
      environment: agentEnvironment(await environment.read(), rules),
      brokerOrigin: broker.origin,
      companionSource: this.#companionSource,
    });
    return { profile, model, plan };
  }

  #folder(profile: Profile, chosen: string | undefined): string {
    const scratch = this.#parts.home.scratchFolder(profile.name);
    const folder = chosen ?? profile.cwd ?? scratch;
    if (folder === scratch) makePrivateFolder(scratch);
    return realFolder(folder, folder === profile.cwd ? { section: 'profiles', id: profile.name } : undefined);
  }

  /** Read now, a missing key is reported before pi starts, and the keychain is off the path of the first request. */
  async #loadSecrets(profile: Profile, name: string, retry: boolean): Promise<void> {
    const { gateways, secrets } = this.#parts;
    const model = requireModel(gateways, profile, name);
    const { gateway } = splitModel(name);
    const provider = gateways.provider(gateway);
    const { origin } = new URL(model.baseUrl ?? provider.baseUrl);
    // A command may ask for a fingerprint, which a spare is no reason for.
    const slots = sharedSlots(provider).filter(({ value }) => retry || value.kind !== 'command');
    for (const slot of slots) await secrets.resolve(slot, gatewayOwner(gateway), origin, retry);
  }
}
