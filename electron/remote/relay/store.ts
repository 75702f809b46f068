import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { HOST_DATA } from '../../../shared/remote-folder.ts';

const DAY_MS = 86_400_000;
/** How long each kind stays after its last use. A launch is left behind only if its relay was killed outright. */
const KEPT_MS = { launches: DAY_MS, parcels: 30 * DAY_MS };

export function makeFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Pier's folder on the host. Each launch has a part of its own, and what launches share is never changed. */
export class Store {
  readonly path = realpathSync(makeFolder(join(homedir(), HOST_DATA)));
  readonly launch = mkdtempSync(`${makeFolder(join(this.path, 'launches'))}/`);
  readonly #inUse = new Set([this.launch]);

  /** Where a parcel is or will be. */
  parcel(name: string): string {
    const path = join(makeFolder(join(this.path, 'parcels')), name);
    this.#inUse.add(path);
    return path;
  }

  append(parcel: string, path: string, bytes: Buffer, isExecutable: boolean): void {
    appendFileSync(this.#arriving(parcel, path), bytes, { mode: isExecutable ? 0o700 : 0o600 });
  }

  link(parcel: string, path: string, target: string): void {
    symlinkSync(relative(dirname(path), target) || '.', this.#arriving(parcel, path));
  }

  /** A parcel appears whole or not at all. */
  seal(parcel: string): void {
    try {
      renameSync(join(this.launch, parcel), this.parcel(parcel));
    } catch (error) {
      if (!existsSync(this.parcel(parcel))) throw error; // Otherwise another launch was quicker.
    }
  }

  /** Marks what this launch uses, and removes what none has used for long. */
  tidy(): void {
    const now = new Date();
    for (const path of [...this.#inUse].filter(existsSync)) utimesSync(path, now, now);
    for (const [kind, keptMs] of Object.entries(KEPT_MS)) {
      for (const name of readdirSync(makeFolder(join(this.path, kind)))) {
        const path = join(this.path, kind, name);
        const usedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
        if (Date.now() - usedAt < keptMs) continue;
        // Moved first, so that half a parcel is never found under its name.
        const aside = join(this.launch, `old-${name}`);
        renameSync(path, aside);
        rmSync(aside, { recursive: true, force: true });
      }
    }
  }

  close(): void {
    rmSync(this.launch, { recursive: true, force: true, maxRetries: 3 });
  }

  #arriving(parcel: string, path: string): string {
    const whole = join(this.launch, parcel, path);
    makeFolder(dirname(whole));
    return whole;
  }
}
