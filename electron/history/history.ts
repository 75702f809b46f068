import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { type ConversationSummary, headline } from '../../shared/conversation.ts';
import { permissionsSchema } from '../../shared/profile.ts';
import type { Core } from '../core.ts';
import { listFolder } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { JsonFile } from '../home/json-file.ts';
import { Serial } from '../platform/async.ts';
import { Signal } from '../platform/signal.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import { readOpening } from './session-file.ts';

export interface Located {
  /** Empty for a session of the user's own pi. */
  profile: string;
  path: string;
  isFromTerminal?: boolean;
}

export type Choices = z.output<typeof choicesSchema>;

const choicesSchema = z.object({ permissions: permissionsSchema.optional() });

/** The conversations on disk: pi's own session files, each named by its conversation's id. */
export class History {
  readonly changed = new Signal();
  readonly #home: Home;
  readonly #profiles: ProfileStore;
  /** By path. pi only appends, so a file's opening never changes. */
  readonly #openings = new Map<string, { cwd: string; title: string }>();
  readonly #writes = new Serial();

  constructor({ home, profiles }: Pick<Core, 'home' | 'profiles' | 'resources' | 'environment' | 'trash' | 'log'>) {
    this.#home = home;
    this.#profiles = profiles;
  }

  /** Newest first. `open` has the conversations in use, whose state and time are fresher than their files. */
  async list(open: ConversationSummary[]): Promise<ConversationSummary[]> {
    const summaries = [...open];
    for (const profile of this.#profiles.names()) {
      for (const file of listFolder(this.#home.sessions(profile)).filter((name) => name.endsWith('.jsonl'))) {
        // A file that cannot be read spares the others; opening it by its id gives the reason.
        const summary = await this.#summarize(profile, file.slice(0, -'.jsonl'.length)).catch(() => undefined);
        if (summary && !open.some(({ id }) => id === summary.id)) summaries.push(summary);
      }
    }
    return summaries.sort((a, b) => b.updatedAt - a.updatedAt);
  }

  locate(id: string): Located | undefined {
    const profile = this.#profiles.names().find((name) => existsSync(this.#home.sessionFile(name, id)));
    return profile ? { profile, path: this.#home.sessionFile(profile, id) } : undefined;
  }

  choices(profile: string, id: string): Choices {
    const { value, problem } = this.#choices(profile, id).read();
    return problem ? { permissions: 'ask' } : value; // What cannot be read may have been stricter than the profile.
  }

  store(profile: string, id: string, change: Choices): Promise<void> {
    return this.#writes.run(() => this.#choices(profile, id).update(() => change));
  }

  /** Call when Pier's own pi has written to a conversation's file. */
  noticeChange(_profile: string, _id: string): void {}

  async close(): Promise<void> {}

  #choices(profile: string, id: string): JsonFile<z.output<typeof choicesSchema>> {
    return new JsonFile(this.#home.conversationChoices(profile, id), choicesSchema);
  }

  async #summarize(profile: string, id: string): Promise<ConversationSummary | undefined> {
    const path = this.#home.sessionFile(profile, id);
    if (!this.#openings.has(path)) {
      const opening = await readOpening(path);
      if (opening) this.#openings.set(path, { cwd: opening.cwd, title: headline(opening.prompt) });
    }
    const opening = this.#openings.get(path);
    return opening && { id, profile, ...opening, updatedAt: Math.round((await stat(path)).mtimeMs), state: 'idle' };
  }
}
