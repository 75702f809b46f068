import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { RECENT_CONVERSATIONS } from '../../shared/history.ts';
import type { Core } from '../core.ts';
import { coalesced, Serial } from '../platform/async.ts';
import { isWithin } from '../platform/paths.ts';
import { Signal } from '../platform/signal.ts';
import { ConversationList } from './conversation-list.ts';
import {
  clearTemporaryFolder,
  existingSessionFile,
  sessionFileFor,
  temporaryFolder,
  temporarySessions,
  terminalFolders,
} from './folders.ts';
import { HistoryThread } from './history-thread.ts';
import type { Source } from './search/sources.ts';
import { type Choices, openSidecar, sidecarOf } from './sidecar.ts';

export type { Choices };

export interface Located {
  /** Empty for a session of the user's own pi. */
  profile: string;
  path: string;
  isFromTerminal?: boolean;
  /** Its profile keeps no history, so nothing of it may be stored in Pier's data. */
  isTemporary?: boolean;
}

type Parts = Pick<Core, 'home' | 'profiles' | 'resources' | 'environment' | 'trash' | 'log'>;

/** The conversations on disk: pi's own session files, and an index of them that starts at the first question. */
export class History {
  readonly changed = new Signal();
  readonly thread: HistoryThread;
  readonly #parts: Parts;
  readonly #list = new ConversationList();
  readonly #writes = new Serial();
  readonly #updates = new Serial();
  /** The last update that the list was asked for. Unset until the index is first needed. */
  #update: Promise<void> | undefined;
  #profiles: string[];

  constructor(parts: Parts) {
    const { home, profiles, resources, log } = parts;
    this.#parts = parts;
    this.#profiles = profiles.names();
    clearTemporaryFolder(home); // What a Pier that was killed left behind.
    this.thread = new HistoryThread(resources.historyWorker, home.searchIndex, log);
    this.thread.listChanged.subscribe((change) => {
      this.#list.apply(change);
      this.changed.emit();
    });
    this.thread.stopped.subscribe(() => {
      this.#update = undefined;
    });
    profiles.changed.subscribe(coalesced(() => this.#followProfiles()));
  }

  /** Pinned first, then newest first. `open` has the conversations in use, which are listed whatever the limit. */
  async list(open: ConversationSummary[], limit: number = RECENT_CONVERSATIONS): Promise<ConversationSummary[]> {
    await (this.#update ?? this.refresh());
    return this.#list.first(limit, open);
  }

  async summary(id: string, open: ConversationSummary[]): Promise<ConversationSummary | undefined> {
    await ((this.#list.find(id) && this.#update) || this.refresh());
    const inUse = open.find((summary) => summary.id === id);
    return inUse ? this.#list.describe(inUse) : this.#list.find(id)?.summary;
  }

  /** A session of the user's own pi is found once it has been listed, which is where its id comes from. */
  locate(id: string): Located | undefined {
    const { home, profiles } = this.#parts;
    for (const profile of profiles.names()) {
      const path = existingSessionFile(home, profile, id);
      if (path) return { profile, path, isTemporary: isWithin(temporaryFolder(home), path) };
    }
    const listed = this.#list.find(id);
    return listed?.summary.isFromTerminal && existsSync(listed.path)
      ? { profile: '', path: listed.path, isFromTerminal: true }
      : undefined;
  }

  choices(profile: string, id: string): Choices {
    const { value, problem } = openSidecar(this.#sidecar(profile, id)).read();
    return problem ? { permissions: 'ask' } : value; // What cannot be read may have been stricter than the profile.
  }

  async store(profile: string, id: string, change: Choices): Promise<void> {
    await this.#writes.run(() => openSidecar(this.#sidecar(profile, id)).update(() => change));
    this.noticeChange(profile, id);
  }

  /** Call when Pier or its own pi has written to a conversation's file. */
  noticeChange(profile: string, id: string): void {
    if (!this.#update) return;
    const path = profile ? existingSessionFile(this.#parts.home, profile, id) : this.#list.find(id)?.path;
    if (path) void this.#updateList(() => this.thread.run('lookAt', [path]));
  }

  /** Looks at every folder. It never fails, and leaves the list as it was if the index does. */
  refresh(): Promise<void> {
    return this.#updateList(async () => this.thread.run('scan', await this.#sources()));
  }

  /** As `refresh`, but relies on the index's watch of the folders where it can. */
  catchUp(): Promise<void> {
    return this.#updateList(async () => this.thread.run('catchUp', await this.#sources()));
  }

  /** No pi may have the file. Returns the token that undoes it. */
  async delete({ path, isTemporary }: Located): Promise<string> {
    const { home, trash } = this.#parts;
    const onRestored = (): Promise<void> => this.refresh();
    const holder = isTemporary ? join(temporaryFolder(home), '.trash') : undefined;
    const token = await this.#writes.run(async () =>
      trash.put({ path, companions: [sidecarOf(path)], holder, onRestored }),
    );
    await this.refresh();
    return token;
  }

  /** No pi may be running. */
  async close(): Promise<void> {
    clearTemporaryFolder(this.#parts.home);
    await this.thread.close();
  }

  #updateList(job: () => Promise<void>): Promise<void> {
    this.#update = this.#updates.run(job).catch(this.#parts.log);
    return this.#update;
  }

  /** The text of a deleted profile must leave the index even if nobody has needed the index yet. */
  #followProfiles(): void {
    const before = this.#profiles;
    this.#profiles = this.#parts.profiles.names();
    if (this.#update || before.some((name) => !this.#profiles.includes(name))) void this.refresh();
  }

  async #sources(): Promise<Source[]> {
    const { home, profiles, environment } = this.#parts;
    const terminal = terminalFolders(home, await environment.read());
    return [
      ...profiles.names().flatMap((profile) => [
        { profile, folder: home.sessions(profile) },
        { profile, folder: temporarySessions(home, profile), isTemporary: true },
      ]),
      ...terminal.map((folder) => ({ profile: '', folder, sidecars: home.terminalChoices })),
    ];
  }

  #sidecar(profile: string, id: string): string {
    const { home, profiles } = this.#parts;
    if (!profile) return join(home.terminalChoices, `${id}.json`);
    return sidecarOf(existingSessionFile(home, profile, id) ?? sessionFileFor(home, profiles.get(profile), id));
  }
}
