import { join } from 'node:path';
import prerelease from 'semver/functions/prerelease.js';
import rsort from 'semver/functions/rsort.js';
import valid from 'semver/functions/valid.js';
import type { ReleaseNotes, Versions } from '../../shared/install.ts';
import { readText } from '../home/files.ts';
import type { InstallsFile, SettingsFile } from '../home/preferences.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import { Signal } from '../platform/signal.ts';
import { DailyCheck } from '../updates/daily-check.ts';
import { parseChangelog } from './changelog.ts';
import type { Npm } from './npm/npm.ts';
import { PI_PACKAGE } from './pi-files.ts';
import { tooOld } from './verifier.ts';

interface Parts {
  npm: Npm;
  file: InstallsFile;
  settings: SettingsFile;
  environment: UserEnvironment;
}

/** Knows what the registry has of pi. It installs nothing. */
export class ReleaseWatch {
  readonly changed = new Signal();
  readonly #parts: Parts;
  readonly #daily: DailyCheck;
  /** The last one fetched. */
  #changelog: { version: string; notes: ReleaseNotes[] } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#daily = new DailyCheck({
      ...parts,
      isOn: () => parts.settings.read().value.checksForUpdates,
      check: (signal) => this.versions(signal),
    });
  }

  /** As last heard, unless the user would rather not be told. */
  get latest(): string | undefined {
    const { file, settings } = this.#parts;
    return (settings.read().value.checksForUpdates && valid(file.read().value.latest)) || undefined;
  }

  checkIfDue(): Promise<void> {
    return this.#daily.runIfDue();
  }

  async versions(signal?: AbortSignal): Promise<Versions> {
    const { latest, all } = await this.#parts.npm.run('versions', PI_PACKAGE, { signal }, (result) => result);
    await this.#parts.file.update(() => ({ latest, checkedAt: Date.now() }));
    this.changed.emit();
    return { latest, all: rsort(all.filter((version) => valid(version) && !prerelease(version) && !tooOld(version))) };
  }

  /** From the package itself, of which nothing is run or kept. */
  async changelog(version: string, signal?: AbortSignal): Promise<ReleaseNotes[]> {
    if (this.#changelog?.version === version) return this.#changelog.notes;
    const notes = await this.#parts.npm.run('unpack', `${PI_PACKAGE}@${version}`, { signal }, (_, folder) =>
      parseChangelog(readText(join(folder, 'CHANGELOG.md')) ?? ''),
    );
    this.#changelog = { version, notes };
    return notes;
  }
}
