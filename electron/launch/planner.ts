import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../shared/conversation.ts';
import { isCredentialName } from '../../shared/credentials.ts';
import type { Install } from '../../shared/install.ts';
import { splitModel } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import { withBridges } from '../bridge/plan.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import { sessionFolder } from '../history/folders.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { withHttpTools } from '../http-tools/plan.ts';
import { explainLack } from '../installs/features.ts';
import type { Installs } from '../installs/installs.ts';
import { chooseLoginFile, signedInProviders } from '../logins/login-file.ts';
import { serverRoutes } from '../mcp/mcp-json.ts';
import type { Packages } from '../packages/packages.ts';
import { realFolder, revisionOf } from '../platform/paths.ts';
import type { Resources } from '../platform/resources.ts';
import { brokeredGateways, permittedGateways, requireModel } from '../profiles/models.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import { withSandbox } from '../sandbox/plan.ts';
import type { Broker } from '../secrets/broker.ts';
import { gatewayOwner, type Secrets } from '../secrets/secrets.ts';
import { serverOwner, serverSlots } from '../secrets/server-routes.ts';
import { allSlots, sharedSlots } from '../secrets/slots.ts';
import { findProject } from '../trust/project.ts';
import { type Outside, requireReviews } from '../trust/reviews.ts';
import type { Trust } from '../trust/trust.ts';
import { UserPi } from '../user-pi/user-pi.ts';
import { gatherAdditions, ProfileResources } from './additions.ts';
import { agentEnvironment, credentialsIn } from './environment.ts';
import type { FolderEnvironments } from './folder-environment.ts';
import type { Environment } from './login-environment.ts';
import { type LaunchPlan, planLaunch } from './plan.ts';
import type { Survey } from './survey.ts';
import type { UserEnvironment } from './user-environment.ts';
import { resolveVariables } from './variables.ts';

/** A profile, and whatever the user chose in place of its defaults. */
export interface Choice extends Partial<Target> {
  profile: string;
  /** Whether someone is there to decide about a folder that is not yet trusted. */
  canAsk?: boolean;
  /** A terminal's, in place of the login shell's. */
  variables?: Environment;
}

/** For a short job in a folder of Pier's own, and perhaps with a profile that is not stored. */
export interface ErrandSite {
  cwd: string;
  agentDir: string;
}

/** A choice that has been checked as far as it can be without starting pi. */
export interface Launch {
  profile: Profile;
  model: string;
  plan: LaunchPlan;
  /** What it leaves out that the user may expect it to have. */
  notices: string[];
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
  folderEnvironments: FolderEnvironments;
  packages: Packages;
  survey: Survey;
  trust: Trust;
  /** Writes pi's default model into a profile that has none, and returns it. */
  pinModel(profile: Profile): Promise<string>;
}

interface Request extends Omit<Choice, 'profile'> {
  cwd: string;
  model: string;
  askedByUser: boolean;
  errand?: ErrandSite;
}

/** Gathers what a launch plan is made from, and names whatever is wrong with it. */
export class Planner {
  readonly #parts: Parts;
  readonly #companionSource: string;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#companionSource = readFileSync(parts.resources.companion, 'utf8');
  }

  /** Only what the user asked for may download, run a key's command or bring back a prompt that they refused. */
  async plan(choice: Choice, askedByUser: boolean): Promise<Launch> {
    const profile = this.#parts.profiles.get(choice.profile);
    const cwd = this.#folder(profile, choice.cwd);
    const model = choice.model || profile.model || (await this.#defaultModel(profile, askedByUser));
    return this.#assemble(profile, { ...choice, cwd, model, askedByUser });
  }

  /** With an empty model, pi chooses. */
  planErrand(profile: Profile, model: string, errand: ErrandSite): Promise<Launch> {
    return this.#assemble(profile, { cwd: errand.cwd, model, askedByUser: true, errand });
  }

  /** What a launch of the choice would need the user to have reviewed. */
  async outside(choice: Choice): Promise<Outside> {
    const profile = this.#parts.profiles.get(choice.profile);
    const request = { ...choice, cwd: this.#folder(profile, choice.cwd), model: '', askedByUser: true };
    return (await this.#survey(profile, request)).outside;
  }

  async #survey(
    profile: Profile,
    { cwd, variables, errand, askedByUser }: Request,
  ): Promise<{ outside: Outside; own: ProfileResources; base: Environment; userPi?: UserPi }> {
    const { home, environment, packages, survey } = this.#parts;
    const login = await environment.read();
    const userPi = profile.follow_pi ? new UserPi(login, home.path) : undefined;
    const own = new ProfileResources(profile, home, packages);
    for (const source of askedByUser ? own.missingPackages : []) await packages.fetch(source);

    const project = errand ? undefined : findProject(cwd, login, survey);
    const scope = { profile: profile.name, cwd };
    const outside = { scope, own: own.subjects, project, followedTrust: project && userPi?.trusts(cwd) };
    return { outside, own, base: variables ?? login, userPi };
  }

  async #assemble(profile: Profile, request: Request): Promise<Launch> {
    const { home, resources, installs, gateways, secrets, broker, folderEnvironments, survey, trust } = this.#parts;
    const { cwd, model, askedByUser, errand } = request;
    if (model) await this.#loadSecrets(profile, model, askedByUser);
    const install = await installs.resolve(profile.pi);
    const { outside, own, base, userPi } = await this.#survey(profile, request);
    const { trusted, notices } = await requireReviews(trust, outside, request.canAsk ?? false);
    await this.#loadServerSecrets(profile, askedByUser);

    const agentDir = errand?.agentDir ?? home.agentDir(profile.name);
    const project = trusted && { cwd, extensions: await trusted.extensions() };
    const folders = [home.profileFolder(profile.name), agentDir];
    const additions = await gatherAdditions(survey, { own, folders, userPi, project });
    const mayUseLogins = !profile.gateways || permittedGateways(gateways, profile).some(({ signIn }) => signIn);
    const logins = mayUseLogins ? await chooseLoginFile(profile, install, { home, installs, userPi }) : {};
    if (logins.shared) additions.links['auth.json'] = logins.shared;

    const folder = await folderEnvironments.read(cwd, trusted?.tools ?? [], base);
    const slots = gateways.list().flatMap(({ provider }) => (provider ? allSlots(provider) : []));
    // A header may well take something harmless from a variable, such as $USER.
    const keySlots = slots.filter(
      ({ value, header }) => value.kind !== 'variables' || !header || isCredentialName(header.name),
    );
    const readKeys = async (): Promise<string[]> =>
      (await Promise.all(keySlots.map((slot) => secrets.peek(slot)))).flat();
    const variables = await resolveVariables(profile, { secrets, base: folder.environment, readKeys, askedByUser });
    const keys = await readKeys();
    const keyVariables = keySlots.flatMap(({ value }) => (value.kind === 'variables' ? value.names : []));
    const rules = { passed: profile.pass_env, keys, keyVariables, toolFolders: resources.tools, set: variables.values };
    const environment = agentEnvironment(folder.environment, rules);

    const agreed = [...outside.own, ...(trusted ? [trusted] : [])].map((subject) => trust.agreedDigest(subject));
    const prompts = [additions.basePrompt ?? [], additions.appendedPrompts, additions.extensions].flat();
    const ordinary = planLaunch({
      profile,
      gateways: brokeredGateways(gateways, profile),
      install,
      additions,
      revision: [
        ...agreed,
        ...prompts.map(revisionOf),
        ...signedInProviders(logins.shared ?? join(agentDir, 'auth.json')),
      ].join(),
      cwd,
      agentDir,
      sessionDir: sessionFolder(home, profile),
      environment,
      secretVariables: [...variables.secret, ...Object.keys(credentialsIn(environment))],
      brokerOrigin: broker.origin,
      companionSource: this.#companionSource,
    });
    const plan = await withSandbox(withHttpTools(withBridges(ordinary, profile), profile), profile, this.#parts);
    const usesLogin = !model || gateways.find(splitModel(model).gateway)?.signIn;
    notices.push(...folder.notices, ...(usesLogin && logins.reason ? [logins.reason] : []));
    return { profile, model, plan, notices: [...notices, ...profileNotices(profile, install, plan)] };
  }

  #folder(profile: Profile, chosen: string | undefined): string {
    const scratch = this.#parts.home.scratchFolder(profile.name);
    const folder = chosen ?? profile.cwd ?? scratch;
    if (folder === scratch) makePrivateFolder(scratch);
    return realFolder(folder, folder === profile.cwd ? { section: 'profiles', id: profile.name } : undefined);
  }

  #defaultModel(profile: Profile, askedByUser: boolean): Promise<string> {
    if (askedByUser) return this.#parts.pinModel(profile);
    const message = `The profile “${profile.name}” has no model yet.`;
    throw new PierError({ code: 'model', message, hint: 'Choose one, or its first prompt pins pi’s default.' });
  }

  /** Read now, a missing key is reported before pi starts, and the keychain is off the path of the first request. */
  async #loadSecrets(profile: Profile, name: string, askedByUser: boolean): Promise<void> {
    const { gateways, secrets } = this.#parts;
    const model = requireModel(gateways, profile, name);
    const { gateway } = splitModel(name);
    if (gateways.find(gateway)?.signIn) return;
    const provider = gateways.provider(gateway);
    const { origin } = new URL(model.baseUrl ?? provider.baseUrl);
    for (const slot of sharedSlots(provider)) {
      if (askedByUser || !secrets.wouldRun(slot.value))
        await secrets.resolve(slot, gatewayOwner(gateway), origin, askedByUser);
    }
  }

  /** A server's references are part of the profile, whose commands have been reviewed with their origins. */
  async #loadServerSecrets(profile: Profile, askedByUser: boolean): Promise<void> {
    const { secrets } = this.#parts;
    for (const [name, route] of Object.entries(serverRoutes(profile.mcp))) {
      const owner = serverOwner(profile.name, name);
      const { origin } = new URL(route.url);
      for (const slot of serverSlots(route)) {
        if (slot.value.kind === 'command') await secrets.agree(slot.value, owner, origin);
        // A server that lacks its secret spares the conversation, and pi reports it when it connects.
        if (askedByUser) await secrets.resolve(slot, owner, origin, true).catch(() => {});
      }
    }
  }
}

function profileNotices(profile: Profile, install: Install, { env }: LaunchPlan): string[] {
  const noServers = Object.values(profile.mcp).some(({ bridge }) => !bridge) && explainLack(install, 'mcp');
  return [
    ...(noServers ? [`pi ${install.version}: ${noServers}`] : []),
    ...profile.pass_env
      .filter((name) => !(name in env))
      .map((name) => `${name} is not passed on: it was not set when Pier started, or it holds a gateway’s key.`),
  ];
}
