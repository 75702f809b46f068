import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { type ConversationSnapshot, type ConversationSummary, headline } from '../../shared/conversation.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { PierError } from '../../shared/problem.ts';
import { permissionsSchema } from '../../shared/profile.ts';
import { EMPTY_TRANSCRIPT, reduceTranscript } from '../../shared/transcript.ts';
import { listFolder } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { JsonFile } from '../home/json-file.ts';
import { Serial } from '../platform/async.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import { readOpening, readSession } from './session-file.ts';

export interface StoredConversation extends ConversationSnapshot {
  updatedAt: number;
  /** The mode that the user chose for it, which outranks the profile's. */
  chosenMode?: PermissionMode;
}

const choicesSchema = z.object({ permissions: permissionsSchema.optional() });

/** The conversations on disk: pi's own session files, each named by its conversation's id. */
export class History {
  readonly #home: Home;
  readonly #profiles: ProfileStore;
  /** By path. pi only appends, so a file's opening never changes. */
  readonly #openings = new Map<string, { cwd: string; title: string }>();
  readonly #writes = new Serial();

  constructor(home: Home, profiles: ProfileStore) {
    this.#home = home;
    this.#profiles = profiles;
  }

  async list(): Promise<ConversationSummary[]> {
    const summaries: ConversationSummary[] = [];
    for (const profile of this.#profiles.names()) {
      for (const file of listFolder(this.#home.sessions(profile)).filter((name) => name.endsWith('.jsonl'))) {
        // A file that cannot be read spares the others; opening it by its id gives the reason.
        const summary = await this.#summarize(profile, file.slice(0, -'.jsonl'.length)).catch(() => undefined);
        if (summary) summaries.push(summary);
      }
    }
    return summaries;
  }

  profileOf(id: string): string | undefined {
    return this.#profiles.names().find((name) => existsSync(this.#home.sessionFile(name, id)));
  }

  async read(id: string): Promise<StoredConversation> {
    const profile = this.profileOf(id);
    const path = profile && this.#home.sessionFile(profile, id);
    const session = path ? await readSession(path) : undefined;
    if (!profile || !path || !session?.cwd) {
      throw new PierError({
        code: 'not_found',
        message: `There is no conversation “${id}”.`,
        hint: '`pier list conversations` shows their ids.',
      });
    }
    const { model, permissions } = this.#profiles.view(profile);
    const transcript = reduceTranscript(
      { ...EMPTY_TRANSCRIPT, model: session.model ?? model, permissions },
      session.events,
    );
    const { value, problem } = this.#choices(profile, id).read();
    const chosenMode = problem ? 'ask' : value.permissions; // What cannot be read may have been stricter than the profile.
    return { id, profile, cwd: session.cwd, transcript, chosenMode, updatedAt: Math.round((await stat(path)).mtimeMs) };
  }

  storeMode(profile: string, id: string, permissions: PermissionMode): Promise<void> {
    return this.#writes.run(() => this.#choices(profile, id).update(() => ({ permissions })));
  }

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
