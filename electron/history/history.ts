import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { type ConversationSnapshot, type ConversationSummary, headline } from '../../shared/conversation.ts';
import { PierError } from '../../shared/problem.ts';
import { EMPTY_TRANSCRIPT, reduceTranscript } from '../../shared/transcript.ts';
import { listFolder } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import type { ProfileStore } from '../profiles/profile-store.ts';
import { readOpening, readSession } from './session-file.ts';

/** The conversations on disk: pi's own session files, each named by its conversation's id. */
export class History {
  readonly #home: Home;
  readonly #profiles: ProfileStore;
  /** By path. pi only appends, so a file's opening never changes. */
  readonly #openings = new Map<string, { cwd: string; title: string }>();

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

  async read(id: string): Promise<{ snapshot: ConversationSnapshot; updatedAt: number }> {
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
    return { snapshot: { id, profile, cwd: session.cwd, transcript }, updatedAt: (await stat(path)).mtimeMs };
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
