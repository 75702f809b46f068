import { PierError, problemOf } from '../../shared/problem.ts';
import type { ProfileDraft, ProfileView } from '../../shared/profile.ts';
import { TOUR } from '../../shared/tour.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import { listFolder, ParsedFiles, readText, writeText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { Serial } from '../platform/async.ts';
import { realFolder, revisionOf } from '../platform/paths.ts';
import { Signal } from '../platform/signal.ts';
import { requireModel, usableModels } from './models.ts';
import { type Profile, parseProfile, writeProfile } from './profile-file.ts';

export class ProfileStore {
  readonly changed = new Signal();
  readonly #home: Home;
  readonly #gateways: GatewayStore;
  readonly #tour: Profile;
  readonly #files = new ParsedFiles<Profile>();
  readonly #saves = new Serial();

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
    const view: ProfileView = {
      name,
      model: '',
      permissions: 'ask',
      pass_env: [],
      problems: [],
      models: usableModels(this.#gateways, {}),
    };
    if (name !== TOUR) view.path = this.#home.profileFile(name);
    try {
      const profile = this.get(name);
      const { pi, model, cwd, permissions, pass_env, unknownFields = [] } = profile;
      Object.assign(view, { pi, model, cwd, permissions, pass_env, models: usableModels(this.#gateways, profile) });
      for (const field of unknownFields) {
        view.problems.push({
          code: 'invalid',
          message: `${view.path}: Pier does not know the field “${field}”.`,
          hint: 'It is kept, but has no effect.',
        });
      }
      requireModel(this.#gateways, profile, model);
      if (cwd && name !== TOUR) realFolder(cwd);
    } catch (error) {
      view.problems.unshift(problemOf(error));
    }
    return view;
  }

  add(draft: ProfileDraft): Promise<ProfileView> {
    return this.#saves.run(() => {
      const twin = this.names().find((name) => name.toLowerCase() === draft.name.toLowerCase());
      if (twin === undefined) return this.#write(draft);
      throw new PierError({
        code: 'conflict',
        message: `There is already a profile “${twin}”.`,
        hint: 'Choose another name.',
        field: 'name',
      });
    });
  }

  edit(draft: ProfileDraft): Promise<ProfileView> {
    return this.#saves.run(() => {
      if (draft.name !== TOUR) return this.#write(draft);
      throw new PierError({ code: 'forbidden', message: 'The Tour is built in.', hint: 'Add a profile of your own.' });
    });
  }

  async #write(draft: ProfileDraft): Promise<ProfileView> {
    const path = this.#home.profileFile(draft.name);
    const text = writeProfile(path, readText(path), draft);
    const profile = parseProfile(draft.name, path, text);
    requireModel(this.#gateways, profile, profile.model);
    if (profile.cwd) realFolder(profile.cwd);
    await writeText(path, text);
    this.changed.emit();
    return this.view(draft.name);
  }
}
