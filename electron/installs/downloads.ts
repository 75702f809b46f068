import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import valid from 'semver/functions/valid.js';
import type { Install } from '../../shared/install.ts';
import { PierError } from '../../shared/problem.ts';
import { makePrivateFolder } from '../home/home.ts';
import { moveSync } from '../platform/move.ts';
import type { Inventory } from './inventory.ts';
import { Jobs } from './jobs.ts';
import { locatePi } from './locate.ts';
import { cancelled, type Npm, type WorkOptions } from './npm/npm.ts';
import { PI_PACKAGE } from './pi-files.ts';
import type { ReleaseWatch } from './release-watch.ts';
import { tooOld, type Verifier } from './verifier.ts';

interface Parts {
  npm: Npm;
  inventory: Inventory;
  verifier: Verifier;
  releaseWatch: ReleaseWatch;
  onInstalled(): void;
}

/** What was there before goes beside the output, and so is deleted with the rest of the scratch folder. */
function moveIntoPlace(output: string, folder: string): void {
  makePrivateFolder(dirname(folder));
  if (existsSync(folder)) moveSync(folder, `${output}.replaced`);
  moveSync(output, folder);
}

/** Brings pi and its packages from the registry. Each appears whole or not at all. */
export class Downloads {
  readonly jobs = new Jobs((version, options) => this.#installPi(version, options));
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The exact version that the user means. */
  async versionFor(wanted: string, signal?: AbortSignal): Promise<string> {
    const version = valid(wanted === 'latest' ? (await this.#parts.releaseWatch.versions(signal)).latest : wanted);
    if (!version) {
      throw new PierError({
        code: 'invalid',
        message: `“${wanted}” is not a version.`,
        hint: 'Give an exact one, such as 1.0.3, or “latest”.',
        field: 'version',
      });
    }
    const refusal = tooOld(version);
    if (refusal) throw new PierError(refusal);
    return version;
  }

  async install(wanted: string, options: WorkOptions): Promise<Install> {
    const version = await this.versionFor(wanted, options.signal);
    if (!this.#has(version)) await this.jobs.run(version, options);
    return this.#parts.inventory.find(version) as Install;
  }

  async start(wanted: string): Promise<string> {
    const version = await this.versionFor(wanted);
    if (!this.#has(version)) this.jobs.start(version);
    return version;
  }

  installPackage(spec: string, folder: string, options: WorkOptions): Promise<string> {
    return this.#parts.npm.run('installWithoutPeers', spec, options, (name, output) => {
      moveIntoPlace(output, folder);
      return join(folder, 'node_modules', name);
    });
  }

  /** A damaged one does not count, so installing it again mends it. */
  #has(version: string): boolean {
    const install = this.#parts.inventory.find(version);
    return install !== undefined && typeof this.#parts.verifier.verdict(install) !== 'object';
  }

  #installPi(version: string, options: Required<WorkOptions>): Promise<void> {
    const { npm, inventory, verifier, onInstalled } = this.#parts;
    return npm.run('install', `${PI_PACKAGE}@${version}`, options, async (_name, output) => {
      options.onProgress({ step: 'verifying' });
      const pi = locatePi(output);
      if (pi?.version !== version) {
        throw new PierError({
          code: 'invalid',
          message: `What the npm registry sent is not pi ${version}.`,
          hint: 'Check the registry in your .npmrc.',
        });
      }
      await verifier.shakeHands(pi, dirname(output), options.signal).finally(() => {
        if (options.signal.aborted) throw cancelled();
      });
      moveIntoPlace(output, inventory.folderOf(version));
      await verifier.recordPass(inventory.find(version) as Install);
      onInstalled();
    });
  }
}
