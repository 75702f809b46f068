import { PierError, type Problem, problemOf } from '../../shared/problem.ts';
import type { ProfileView } from '../../shared/profile.ts';
import { TOUR } from '../../shared/tour.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import { listFolder, ParsedFiles, readText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { realFolder, revisionOf } from '../platform/paths.ts';
import { Signal } from '../platform/signal.ts';
import { refuseLocalLimits } from '../remote/only-here.ts';
import { viewEntries } from './entries.ts';
import { requireModel, runnableModels, usableModels } from './models.ts';
import { type Profile, parseProfile, profileSchema } from './profile-file.ts';

/** Reads the profiles' files. */
export class ProfileStore {
  readonly changed = new Signal();
  readonly #home: Home;
  readonly #gateways: GatewayStore;
  readonly #tour: Profile;
  readonly #files = new ParsedFiles<Profile>();

  constructor(home: Home, gateways: GatewayStore, tour: Profile) {
    this.#home = home;
    this.#gateways = gateways;
    this.#tour = tour;
  }

  /** The user's profiles, and then the Tour. */
  names(): string[] {
    const own = listFolder(this.#home.profiles).filter(
      (name) => name !== TOUR && revisionOf(this.#home.profileFile(name)),
    );
    return [...own, TOUR];
  }

  /** The profile that the user chose, while it exists, and otherwise the first. */
  preferred(chosen: string | undefined): string {
    const names = this.names();
    return names.find((name) => name === chosen) ?? names[0] ?? TOUR;
  }

  get(name: string): Profile {
    if (name === TOUR) return this.#tour;
    const path = this.#home.profileFile(name);
    const profile = this.#files.read(path, () => parseProfile(name, path, readText(path) ?? ''));
    if (profile) return profile;
    throw new PierError({
      code: 'not_found',
      message: `There is no profile “${name}”.`,
      hint: `The profiles are: ${this.names().join(', ')}.`,
      place: { section: 'profiles' },
    });
  }

  view(name: string): ProfileView {
    const problems: Problem[] = [];
    let stored: Profile | undefined;
    try {
      stored = this.get(name);
      if (stored.model) requireModel(this.#gateways, stored, stored.model);
      refuseLocalLimits(stored);
      if (stored.cwd && !stored.ssh && name !== TOUR) realFolder(stored.cwd);
    } catch (error) {
      problems.push(problemOf(error));
    }
    const { env, mcp, http_tools, flaws = [], ...fields }: Profile = stored ?? { name, ...profileSchema.parse({}) };
    return {
      ...fields,
      path: name === TOUR ? undefined : this.#home.profileFile(name),
      isReadable: stored !== undefined,
      env: viewEntries(env),
      // Field by field, so that a secret in one that Pier does not know cannot ride along.
      mcp: Object.entries(mcp).map(
        ([server, { url, command, args, cwd, timeout, enabled, exposure, bridge, allow_read_only, headers, env }]) => ({
          ...{ name: server, url, command, args, cwd, timeout, enabled, exposure, bridge, allow_read_only },
          headers: viewEntries(headers),
          env: viewEntries(env),
        }),
      ),
      http_tools: Object.values(http_tools).map((tool) => ({ ...tool, headers: viewEntries(tool.headers) })),
      instructions: readText(this.#home.instructionsFile(name, 'instructions')) ?? '',
      base_prompt: readText(this.#home.instructionsFile(name, 'base_prompt')) ?? '',
      models: usableModels(this.#gateways, fields),
      runnableModels: runnableModels(this.#gateways, fields),
      problems: [...problems, ...flaws],
    };
  }
}
