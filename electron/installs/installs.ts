import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Install, Releases } from '../../shared/install.ts';
import { PierError } from '../../shared/problem.ts';
import type { Home } from '../home/home.ts';
import type { Log } from '../home/log.ts';
import type { SettingsFile } from '../home/preferences.ts';
import type { Trash } from '../home/trash.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import { expandTilde } from '../platform/paths.ts';
import type { Resources } from '../platform/resources.ts';
import { Signal } from '../platform/signal.ts';
import { builtInInstall } from './built-in.ts';
import { lacksOf } from './features.ts';
import { locatePi } from './locate.ts';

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

export class Installs {
  readonly changed = new Signal();
  readonly builtIn: Install;
  readonly releases: Releases = {};

  constructor({ resources }: InstallsParts) {
    this.builtIn = builtInInstall(resources.pi);
  }

  async list(): Promise<Install[]> {
    return [this.builtIn];
  }

  /** The user's own pis. */
  async found(): Promise<Install[]> {
    return (await this.list()).filter(({ source }) => source === 'found');
  }

  /** The install that a profile's `pi` field names or, with none, the default one. */
  async resolve(pin: string | undefined): Promise<Install> {
    if (pin === undefined || pin === this.builtIn.id) return this.builtIn;
    const located = locatePi(resolve(homedir(), expandTilde(pin)));
    if (located) return { ...located, id: pin, source: 'found', lacks: lacksOf(located) };
    throw new PierError({ code: 'not_found', message: `pi ${pin} is not installed.`, hint: 'Choose another.' });
  }
}
