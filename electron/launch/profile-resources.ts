import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isRemotePackage } from '../../shared/packages.ts';
import { PierError } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import type { Home } from '../home/home.ts';
import type { Packages } from '../packages/packages.ts';
import { expandTilde } from '../platform/paths.ts';
import type { Profile } from '../profiles/profile-file.ts';
import { profileCommands, reviewableExtension } from '../trust/profile-code.ts';
import type { Reviewable } from '../trust/trust.ts';

/** A profile's own files and packages. */
export class ProfileResources {
  readonly #profile: Profile;
  readonly #home: Home;
  readonly #packages: Packages;

  constructor(profile: Profile, home: Home, packages: Packages) {
    this.#profile = profile;
    this.#home = home;
    this.#packages = packages;
  }

  get missingPackages(): string[] {
    return this.#profile.packages.filter((source) => isRemotePackage(source) && !this.#packages.find(source));
  }

  paths(field: 'extensions' | 'skills' | 'prompts'): string[] {
    return this.#profile[field].map((written) => this.#locate(field, written));
  }

  /** pi loads a package's skills and prompts too when it is given the package as an extension. */
  get code(): Reviewable[] {
    const packages = this.#profile.packages.map((source) => {
      if (!isRemotePackage(source)) return reviewableExtension(this.#locate('packages', source));
      const found = this.#packages.find(source);
      if (!found)
        throw this.#missing('packages', `${source} has not been downloaded`, 'Update it under Tools › Extensions.');
      return reviewableExtension(found.path, source, [found.dependencies]);
    });
    return [...packages, ...this.paths('extensions').map((path) => reviewableExtension(path))];
  }

  /** All of the profile that needs the user's review. */
  get reviewables(): Reviewable[] {
    return [...this.code, ...profileCommands(this.#profile)];
  }

  /** A relative path starts at the profile's folder. */
  #locate(field: string, written: string): string {
    const path = resolve(this.#home.profileFolder(this.#profile.name), expandTilde(written));
    if (existsSync(path)) return path;
    throw this.#missing(field, `${path} does not exist`, 'Correct or remove it under Tools › Extensions.');
  }

  #missing(field: string, fault: string, hint: string): PierError {
    const { name } = this.#profile;
    const message = `In the ${field} of the profile “${name}”, ${fault}.`;
    return new PierError({ code: 'not_found', message, hint, place: profilePlace(name, 'Extensions') });
  }
}
