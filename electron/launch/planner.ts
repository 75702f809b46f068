import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../shared/conversation.ts';
import type { Install } from '../../shared/install.ts';
import { splitModel } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import { hasUnbridged } from '../../shared/profile.ts';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import { withBridges } from '../bridge/plan.ts';
import { failoverNotices } from '../failover/settings.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import { requireContract } from '../guard/contract.ts';
import { confine, guardLimits, guardNotices } from '../guard/plan.ts';
import { sessionFolder } from '../history/folders.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { withHttpTools } from '../http-tools/plan.ts';
import { explainLack } from '../installs/features.ts';
import type { Installs } from '../installs/installs.ts';
import { chooseLoginFile, type LoginFile, signedInProviders } from '../logins/login-file.ts';
import type { Packages } from '../packages/packages.ts';
import { breathe } from '../platform/breathe.ts';
import { realFolder, revisionOf } from '../platform/paths.ts';
import type { Resources } from '../platform/resources.ts';
import { brokeredGateways, mayUseLogins } from '../profiles/models.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import { workingFolder } from '../remote/folders.ts';
import { refuseLocalLimits } from '../remote/only-here.ts';
import { planRemoteLaunch } from '../remote/plan.ts';
import { installFor } from '../remote/reach.ts';
import { sandboxNotices, withSandbox } from '../sandbox/plan.ts';
import type { Broker } from '../secrets/broker.ts';
import type { Secrets } from '../secrets/secrets.ts';
import { findProject, type Project } from '../trust/project.ts';
import { type Outside, requireReviews } from '../trust/reviews.ts';
import type { Trust } from '../trust/trust.ts';
import { UserPi } from '../user-pi/user-pi.ts';
import { type Additions, gatherAdditions } from './additions.ts';
import type { FolderEnvironments } from './folder-environment.ts';
import { launchEnvironment } from './launch-environment.ts';
import { loadModelSecrets, loadServerSecrets } from './launch-secrets.ts';
import type { Environment } from './login-environment.ts';
import { type LaunchInputs, type LaunchPlan, planLaunch } from './plan.ts';
import { ProfileResources } from './profile-resources.ts';
import { shellOf } from './settings-json.ts';
import type { Survey } from './survey.ts';
import type { UserEnvironment } from './user-environment.ts';

/** A profile, and whatever the user chose in place of its defaults. */
export interface Choice extends Partial<Target> {
  profile: string;
  /** Whether someone is there to decide about a folder that is not yet trusted. */
  canAsk?: boolean;
  /** A terminal's, in place of the login shell's. */
  variables?: Environment;
  /** In place of the profile's, for a trial that must leave its other processes alone. */
  agentDir?: string;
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
  mark: string;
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
  isErrand?: boolean;
}

interface Surveyed {
  outside: Outside;
  own: ProfileResources;
  login: Environment;
  /** The variables that the launch starts from. */
  base: Environment;
  userPi?: UserPi;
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
    await breathe();
    const profile = this.#parts.profiles.get(choice.profile);
    refuseLocalLimits(profile);
    requireContract(profile, this.#parts.home);
    const cwd = this.#folder(profile, choice.cwd);
    const model = choice.model || profile.model || (await this.#defaultModel(profile, askedByUser));
    return this.#assemble(profile, { ...choice, cwd, model, askedByUser });
  }

  /** With an empty model, pi chooses. */
  async planErrand(profile: Profile, model: string, errand: ErrandSite): Promise<Launch> {
    // With no model it is about this machine's gateways and sign-ins, and the host's servers have no place in it.
    if (profile.ssh && !model) return this.planErrand({ ...profile, ssh: undefined, mcp: {} }, model, errand);
    refuseLocalLimits(profile);
    // Asking pi for its default model sends no prompt, and may be what mends the profile.
    if (model && profile.guard) requireContract(this.#parts.profiles.get(profile.name), this.#parts.home);
    return this.#assemble(profile, { ...errand, model, askedByUser: true, isErrand: true });
  }

  /** What a launch of the choice would need the user to have reviewed. */
  async outside(choice: Choice): Promise<Outside> {
    const profile = this.#parts.profiles.get(choice.profile);
    const request = { ...choice, cwd: this.#folder(profile, choice.cwd), model: '', askedByUser: true };
    return (await this.#survey(confine(profile, ''), request)).outside;
  }

  async #survey(profile: Profile, { cwd, variables, isErrand, askedByUser }: Request): Promise<Surveyed> {
    const { home, environment, packages, survey } = this.#parts;
    const login = await environment.read();
    const userPi = profile.follow_pi ? new UserPi(login, home.path) : undefined;
    const own = new ProfileResources(profile, home, packages);
    for (const source of askedByUser ? own.missingPackages : []) await packages.fetch(source);

    const project = isErrand || profile.guard || profile.ssh ? undefined : findProject(cwd, login, survey);
    const scope = { profile: profile.name, cwd };
    const outside = { scope, own: own.reviewables, project, followedTrust: project && userPi?.trusts(cwd) };
    return { outside, own, login, base: variables ?? login, userPi };
  }

  async #assemble(stored: Profile, request: Request): Promise<Launch> {
    const { home, gateways, secrets, broker, folderEnvironments, trust } = this.#parts;
    const { cwd, model, askedByUser, agentDir = home.agentDir(stored.name) } = request;
    const profile = confine(stored, model);
    if (model) await loadModelSecrets(this.#parts, profile, model, askedByUser);
    const install = await installFor(this.#parts, profile);
    const surveyed = await this.#survey(profile, request);
    const { outside, base, login, userPi } = surveyed;
    const { trusted, notices } = await requireReviews(trust, outside, request.canAsk ?? false);
    await loadServerSecrets(secrets, profile, askedByUser);

    const logins = await this.#logins(profile, install, userPi);
    const additions = await this.#additions(profile, surveyed, trusted);
    if (logins.shared) additions.links['auth.json'] = logins.shared;
    const folder = await folderEnvironments.read(cwd, trusted?.tools ?? [], base);
    await breathe();
    const agreed = [...outside.own, ...(trusted ? [trusted] : [])].map((reviewable) => trust.agreedDigest(reviewable));
    const inputs: LaunchInputs = {
      ...{ profile, install, additions, cwd, agentDir },
      ...(await launchEnvironment(this.#parts, profile, folder.environment, askedByUser)),
      gateways: brokeredGateways(gateways, profile),
      guard: guardLimits(profile, { home, skills: additions.skills, login }),
      revision: [...agreed, ...revisionsOf(additions, agentDir)].join(),
      sessionDir: sessionFolder(home, profile),
      brokerOrigin: broker.origin,
      companionSource: this.#companionSource,
    };
    const ordinary = profile.ssh ? await planRemoteLaunch(this.#parts, inputs, profile.ssh) : planLaunch(inputs);
    const withTools = withHttpTools(withBridges(ordinary, profile), profile);
    const plan = await withSandbox(withTools, profile, shellOf(additions), this.#parts);
    const usesLogin = !model || gateways.find(splitModel(model).gateway)?.signIn;
    notices.push(...guardNotices(plan), ...sandboxNotices(plan), ...failoverNotices(profile, trusted?.id));
    notices.push(...folder.notices, ...(usesLogin && logins.reason ? [logins.reason] : []));
    await breathe(); // Starting pi comes next, and several launches may be due at once.
    return { profile, model, plan, notices: [...notices, ...profileNotices(stored, install, plan)] };
  }

  async #logins(profile: Profile, install: Install, userPi: UserPi | undefined): Promise<LoginFile> {
    const { home, installs, gateways } = this.#parts;
    if (profile.ssh)
      return {
        reason: `Sign-ins stay on this machine. On ${profile.ssh.host}, pi uses the one made there with /login.`,
      };
    return mayUseLogins(gateways, profile) ? chooseLoginFile(profile, install, { home, installs, userPi }) : {};
  }

  async #additions({ name, guard }: Profile, { own, userPi }: Surveyed, trusted?: Project): Promise<Additions> {
    const { home, survey } = this.#parts;
    const project = trusted && { cwd: trusted.id, extensions: await trusted.extensions() };
    const folders = [home.profileFolder(name), ...(guard ? [] : [home.agentDir(name)])];
    return gatherAdditions(survey, { own, folders, userPi, project });
  }

  #folder(profile: Profile, chosen: string | undefined): string {
    const scratch = this.#parts.home.scratchFolder(profile.name);
    const folder = chosen ?? profile.cwd ?? scratch;
    if (profile.ssh || splitRemoteFolder(folder)) return workingFolder(this.#parts.home, profile, folder);
    if (folder === scratch) makePrivateFolder(scratch);
    return realFolder(folder, folder === profile.cwd ? { section: 'profiles', id: profile.name } : undefined);
  }

  #defaultModel(profile: Profile, askedByUser: boolean): Promise<string> {
    if (askedByUser) return this.#parts.pinModel(profile);
    const message = `The profile “${profile.name}” has no model yet.`;
    throw new PierError({ code: 'model', message, hint: 'Choose one, or its first prompt pins pi’s default.' });
  }
}

/** Of what pi reads once, as it starts. */
function revisionsOf({ basePrompt, appendedPrompts, extensions, links }: Additions, agentDir: string): string[] {
  const files = [basePrompt ?? [], appendedPrompts, extensions].flat();
  return [...files.map(revisionOf), ...signedInProviders(links['auth.json'] ?? join(agentDir, 'auth.json'))];
}

function profileNotices(profile: Profile, install: Install, { env }: LaunchPlan): string[] {
  const noServers = hasUnbridged(Object.values(profile.mcp)) && explainLack(install, 'mcp');
  return [
    ...(noServers ? [`pi ${install.version}: ${noServers}`] : []),
    ...(profile.guard && profile.follow_pi ? ['A guarded profile takes nothing from your own pi.'] : []),
    ...profile.pass_env
      .filter((name) => !profile.ssh && !(name in env))
      .map((name) => `${name} is not passed on: it was not set when Pier started, or it holds a gateway’s key.`),
  ];
}
