import { ADDED, type Install } from '../../shared/install.ts';
import type { Log } from '../home/log.ts';
import type { SettingsFile } from '../home/preferences.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import { Serial } from '../platform/async.ts';
import { type Inventory, notInstalled } from './inventory.ts';
import { placesToLook } from './places.ts';
import type { Verifier } from './verifier.ts';

const KEEPS_MS = 60_000;

interface Parts {
  inventory: Inventory;
  verifier: Verifier;
  settings: SettingsFile;
  environment: UserEnvironment;
  log: Log;
  onChanged(): void;
}

/** Looks through the machine, and lists all installs with their state. It does nothing until it is asked. */
export class InstallList {
  readonly #parts: Parts;
  /** One at a time, since a machine may hold a dozen. */
  readonly #handshakes = new Serial();
  #last: { at: number; found: Install[] } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.settings.changed.subscribe(() => {
      this.#last = undefined;
    });
  }

  async found(): Promise<Install[]> {
    return this.#last && Date.now() - this.#last.at < KEEPS_MS ? this.#last.found : this.#look();
  }

  async list(): Promise<Install[]> {
    const { inventory, verifier, settings, log } = this.#parts;
    const found = await this.#look();
    const current = inventory.find()?.path;
    const previous = inventory.find(settings.read().value.previousPi)?.path;
    const present = [...inventory.own(), ...found].map((install): Install => {
      const verdict = install.source === 'built-in' ? 'passed' : verifier.verdict(install);
      if (!verdict) this.#handshakes.run(() => this.#checkUnknown(install)).catch(log);
      return {
        ...install,
        isDefault: install.path === current,
        wasDefault: install.path === previous && previous !== current,
        isChecking: !verdict,
        problem: verdict === 'passed' ? undefined : verdict,
      };
    });
    const lost = this.#namedPins.filter((pin) => !inventory.find(pin));
    return [...present, ...lost.map((pin) => this.#describeLost(pin))];
  }

  /** The list with every verdict in, and those that had failed tried again. */
  async checkAll(): Promise<Install[]> {
    const { verifier, onChanged } = this.#parts;
    const failed = (await this.list()).filter(({ problem }) => problem?.code === 'crashed');
    await this.#handshakes.run(async () => {
      for (const install of failed) await verifier.check(install);
    });
    if (failed.length > 0) onChanged();
    return this.list();
  }

  get #namedPins(): string[] {
    return [...new Set([...this.#parts.settings.read().value.piPaths, this.#parts.inventory.defaultPin])];
  }

  async #look(): Promise<Install[]> {
    const usual = placesToLook(await this.#parts.environment.read());
    const found = this.#parts.inventory.at([...usual, ...this.#namedPins.map((path) => ({ path, origin: ADDED }))]);
    this.#last = { at: Date.now(), found };
    return found;
  }

  async #checkUnknown(install: Install): Promise<void> {
    const { verifier, onChanged } = this.#parts;
    if (!verifier.verdict(install)) await verifier.check(install);
    onChanged();
  }

  #describeLost(id: string): Install {
    const isDefault = id === this.#parts.inventory.defaultPin;
    return {
      id,
      version: '',
      source: 'found',
      origin: ADDED,
      path: id,
      lacks: [],
      isDefault,
      problem: notInstalled(id),
    };
  }
}
