import { join } from 'node:path';
import rcompare from 'semver/functions/rcompare.js';
import valid from 'semver/functions/valid.js';
import { ADDED, type Install } from '../../shared/install.ts';
import type { Problem } from '../../shared/problem.ts';
import { listFolder } from '../home/files.ts';
import type { SettingsFile } from '../home/preferences.ts';
import { fromHome } from '../platform/paths.ts';
import { lacksOf } from './features.ts';
import { type Located, locatePi } from './locate.ts';
import type { Location } from './places.ts';

export function notInstalled(pin: string): Problem {
  const version = valid(pin);
  return {
    code: 'not_found',
    message: version ? `pi ${version} is not installed in Pier.` : `There is no pi at ${fromHome(pin)}.`,
    hint: version
      ? `Install it under Installs, or with \`pier install ${version}\`. A pi of your own is pinned by its path.`
      : 'Give pi’s package folder, its script, or the `pi` command itself.',
    place: { section: 'installs' },
  };
}

function newestFirst(installs: Install[]): Install[] {
  return installs.toSorted((one, other) => rcompare(one.version, other.version));
}

/** Which installs there are, by their files alone. A version names only Pier's own, so it never means two. */
export class Inventory {
  readonly #builtIn: Install;
  readonly #folder: string;
  readonly #settings: SettingsFile;

  constructor(builtIn: Install, folder: string, settings: SettingsFile) {
    this.#settings = settings;
    this.#builtIn = builtIn;
    this.#folder = folder;
  }

  get defaultPin(): string {
    return this.#settings.read().value.pi ?? this.#builtIn.id;
  }

  folderOf(version: string): string {
    return join(this.#folder, version);
  }

  find(pin: string = this.defaultPin): Install | undefined {
    const version = valid(pin);
    if (version) return version === this.#builtIn.version ? this.#builtIn : this.#managed(version);
    const pi = locatePi(fromHome(pin));
    if (!pi) return undefined;
    const own = [this.#builtIn, this.#managed(pi.version)].find((install) => install?.path === pi.path);
    return own ?? { ...describe(pi), id: fromHome(pin), source: 'found', origin: ADDED };
  }

  own(): Install[] {
    const managed = listFolder(this.#folder).flatMap((version) => this.#managed(version) ?? []);
    return newestFirst([this.#builtIn, ...managed]);
  }

  /** Each one once, under the first place that leads to it. */
  at(places: Location[]): Install[] {
    const byScript = new Map<string, Install>();
    for (const { path, origin } of places) {
      const install = this.find(path);
      if (install?.source === 'found' && !byScript.has(install.path))
        byScript.set(install.path, { ...install, origin });
    }
    return newestFirst([...byScript.values()]);
  }

  #managed(version: string): Install | undefined {
    const pi = locatePi(this.folderOf(version));
    if (pi?.version !== version) return undefined;
    // A later Pier may have this very version built in.
    const id = version === this.#builtIn.version ? this.folderOf(version) : version;
    return { ...describe(pi), id, source: 'managed' };
  }
}

function describe(pi: Located): Pick<Install, 'version' | 'path' | 'lacks'> {
  return { ...pi, lacks: lacksOf(pi) };
}
