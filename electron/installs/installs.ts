import gt from 'semver/functions/gt.js';
import type { Install, ReleaseNotes, Releases } from '../../shared/install.ts';
import { PierError, type Problem } from '../../shared/problem.ts';
import type { Home } from '../home/home.ts';
import type { Log } from '../home/log.ts';
import { openInstallsFile, type SettingsFile } from '../home/preferences.ts';
import type { Trash } from '../home/trash.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import { fromHome } from '../platform/paths.ts';
import type { Resources } from '../platform/resources.ts';
import { Signal } from '../platform/signal.ts';
import { builtInInstall } from './built-in.ts';
import { notesBetween } from './changelog.ts';
import { Downloads } from './downloads.ts';
import { InstallList } from './install-list.ts';
import { Inventory, notInstalled } from './inventory.ts';
import { Npm, type WorkOptions } from './npm/npm.ts';
import { ReleaseWatch } from './release-watch.ts';
import { Verifier } from './verifier.ts';
import { Workshop } from './workshop.ts';

export interface InstallsParts {
  home: Home;
  resources: Resources;
  settings: SettingsFile;
  environment: UserEnvironment;
  trash: Trash;
  log: Log;
  /** For the environment of a child, so that it ends with Pier. */
  mark: string;
}

/** Every pi that Pier can run, and which of them a profile gets. */
export class Installs {
  readonly changed = new Signal();
  readonly builtIn: Install;
  readonly downloads: Downloads;
  readonly releaseWatch: ReleaseWatch;
  readonly all: InstallList;
  readonly #parts: InstallsParts;
  readonly #inventory: Inventory;
  readonly #workshop: Workshop;
  readonly #verifier: Verifier;

  constructor(parts: InstallsParts) {
    const { home, resources, settings, environment, log, mark } = parts;
    const file = openInstallsFile(home);
    const onChanged = (): void => this.changed.emit();
    this.#parts = parts;
    this.builtIn = builtInInstall(resources.pi);
    this.#inventory = new Inventory(this.builtIn, home.installs, settings);
    this.#workshop = new Workshop(home.installs, mark);
    this.#workshop.sweep().catch(log);
    this.#verifier = new Verifier(this.#workshop, file);
    this.all = new InstallList({ ...parts, inventory: this.#inventory, verifier: this.#verifier, onChanged });
    const npm = new Npm(resources.installer, this.#workshop, environment);
    this.releaseWatch = new ReleaseWatch({ npm, file, settings, environment });
    this.releaseWatch.changed.subscribe(onChanged);
    this.downloads = new Downloads({
      npm,
      inventory: this.#inventory,
      verifier: this.#verifier,
      releaseWatch: this.releaseWatch,
      onInstalled: onChanged,
    });
  }

  get releases(): Releases {
    const { latest } = this.releaseWatch;
    const held = latest ? [...this.#inventory.own(), this.find(undefined) ?? this.builtIn] : [];
    return latest && held.every(({ version }) => gt(latest, version)) ? { newer: latest } : {};
  }

  /** What a profile's `pi` field names or, with none, the default. It is not verified. */
  find(pin: string | undefined): Install | undefined {
    return this.#inventory.find(pin);
  }

  /** The same, verified. It looks through the machine only to explain a miss, and starts pi only the first time. */
  async resolve(pin: string | undefined): Promise<Install> {
    const install = this.find(pin);
    if (!install) throw new PierError(await this.#explainMissing(pin ?? this.#inventory.defaultPin));
    const problem = install === this.builtIn ? undefined : await this.#verifier.check(install);
    if (problem) throw new PierError({ ...problem, place: { section: 'installs', id: install.id } });
    return install;
  }

  /** The user's own pis, even those that Pier cannot run. It starts none, and may be a minute out of date. */
  found(): Promise<Install[]> {
    return this.all.found();
  }

  /** It does not wait for handshakes: `changed` follows each. */
  list(): Promise<Install[]> {
    void this.releaseWatch.checkIfDue();
    return this.all.list();
  }

  async addPath(path: string): Promise<Install> {
    const install = await this.resolve(fromHome(path));
    const known = (await this.all.list()).find(({ path }) => path === install.path);
    if (known) return known;
    await this.#parts.settings.update(({ piPaths }) => ({ piPaths: [...piPaths, install.id] }));
    this.changed.emit();
    return install;
  }

  async makeDefault(pin: string): Promise<void> {
    const install = await this.resolve(pin);
    if (install.path === this.find(undefined)?.path) return;
    // The built-in one is not named, so that the default follows it when Pier is updated.
    const pi = install === this.builtIn ? undefined : install.id;
    await this.#parts.settings.update(() => ({ pi, previousPi: this.#inventory.defaultPin }));
    this.changed.emit();
  }

  /** Returns a token for the trash, unless it only forgot a path. */
  async remove(pin: string): Promise<string | undefined> {
    const { settings, trash } = this.#parts;
    const install = this.find(pin);
    const isAdded = (path: string): boolean => fromHome(path) === fromHome(pin);
    const refuse = (message: string, hint: string): PierError => new PierError({ code: 'conflict', message, hint });
    if (install === this.builtIn) throw refuse(`pi ${install.version} is part of Pier.`, 'It cannot be removed.');
    if (install ? install.path === this.find(undefined)?.path : pin === this.#inventory.defaultPin) {
      throw refuse('That install is the default.', 'Make another the default first.');
    }
    let token: string | undefined;
    if (install?.source === 'managed') {
      token = trash.put({ path: this.#inventory.folderOf(install.version), onRestored: () => this.changed.emit() });
    } else if (settings.read().value.piPaths.some(isAdded)) {
      await settings.update(({ piPaths }) => ({ piPaths: piPaths.filter((path) => !isAdded(path)) }));
    } else if (install) {
      throw refuse('Pier did not install that pi, and leaves it alone.', 'Remove it the way it was installed.');
    } else throw new PierError(notInstalled(pin));
    this.changed.emit();
    return token;
  }

  async changelog(wanted: string, signal: AbortSignal): Promise<ReleaseNotes[]> {
    const version = await this.downloads.versionFor(wanted, signal);
    const notes = await this.releaseWatch.changelog(version, signal);
    return notesBetween(notes, (this.find(undefined) ?? this.builtIn).version, version);
  }

  /** Any npm specs, one on each line, without its peers or its scripts. It replaces `folder`, and returns the first one's. */
  installPackage(spec: string, folder: string, options: WorkOptions = {}): Promise<string> {
    return this.downloads.installPackage(spec, folder, options);
  }

  close(): void {
    try {
      this.#workshop.close();
    } catch (error) {
      this.#parts.log(error); // Quitting must go on. The next start sweeps again.
    }
  }

  /** Whoever names a version may mean a pi of their own that has it. */
  async #explainMissing(pin: string): Promise<Problem> {
    const problem = notInstalled(pin);
    const own = (await this.found()).find(({ version }) => version === pin);
    if (!own) return problem;
    const hint = `Your own pi ${pin} is pinned by its path, ${own.id}. Or install one with \`pier install ${pin}\`.`;
    return { ...problem, hint };
  }
}
