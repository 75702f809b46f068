import gt from 'semver/functions/gt.js';
import { z } from 'zod';
import type { Release, UpdateState } from '../../shared/settings.ts';
import type { Home } from '../home/home.ts';
import { JsonFile } from '../home/json-file.ts';
import type { SettingsFile } from '../home/preferences.ts';
import type { UserEnvironment } from '../launch/user-environment.ts';
import type { Signal } from '../platform/signal.ts';
import type { SendUpstream } from '../secrets/upstream.ts';
import { DailyCheck } from './daily-check.ts';
import { readFeed, releaseSchema } from './feed.ts';

interface Parts {
  home: Home;
  settings: SettingsFile;
  environment: Pick<UserEnvironment, 'read'>;
  send: SendUpstream;
}

/** Knows whether there is a newer Pier. It downloads nothing. */
export class Updates {
  readonly changed: Signal;
  readonly #parts: Parts;
  readonly #feed: string;
  readonly #version: string;
  readonly #file: JsonFile<{ checkedAt: number; latest?: Release }>;

  constructor(parts: Parts, feed: string, version: string) {
    this.#parts = parts;
    this.#feed = feed;
    this.#version = version;
    this.#file = new JsonFile(
      parts.home.updates,
      z.object({ checkedAt: z.number().default(0), latest: releaseSchema.optional() }),
    );
    this.changed = this.#file.changed;
    new DailyCheck({ ...parts, file: this.#file, isOn: () => this.state.isOn, check: () => this.check() });
  }

  /** As last heard, unless the user would rather not be told. */
  get state(): UpdateState {
    const isOn = this.#parts.settings.read().value.checksForPierUpdates;
    return { isOn, newer: isOn ? this.#ifNewer(this.#file.read().value.latest) : undefined };
  }

  /** Asks now, whatever the setting. */
  async check(): Promise<Release | undefined> {
    const latest = await readFeed(this.#parts.send, this.#feed);
    await this.#file.update(() => ({ latest, checkedAt: Date.now() }));
    return this.#ifNewer(latest);
  }

  #ifNewer(release: Release | undefined): Release | undefined {
    return release && gt(release.version, this.#version) ? release : undefined;
  }
}
