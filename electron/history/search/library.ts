import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ConversationSummary } from '../../../shared/conversation.ts';
import { type Found, MAX_FOUND } from '../../../shared/history.ts';
import { revisionIn, revisionOf } from '../../platform/paths.ts';
import { type Choices, openSidecar } from '../sidecar.ts';
import type { Database } from './database.ts';
import { fold, wordsOf } from './fold.ts';
import { firstReading, type Reading, readOn, sealOf } from './reading.ts';
import { snippetOf } from './snippet.ts';
import { namesIn, type SessionFile, type Source, sessionFileIn } from './sources.ts';

/** Long enough that commits cost little, and short enough that a listing does not wait. */
const SLICE_MS = 150;

/** A file's line in the list. With no summary, it has gone or holds no conversation. */
export type Listing = [path: string, summary: ConversationSummary | undefined];

interface Known extends SessionFile {
  revision: string;
  size: number;
  updatedAt: number;
  reading: Reading;
  sidecarRevision: string;
  choices: Choices;
}

interface Searchable {
  path: string;
  summary: ConversationSummary;
  /** Folded. */
  title: string;
}

function summaryOf({ id, source, reading, choices, updatedAt }: Known): ConversationSummary | undefined {
  const { cwd, name, prompt } = reading;
  if (!cwd || (choices.title || prompt) === undefined) return undefined;
  return {
    ...{ id, profile: source.profile, cwd, updatedAt, state: 'idle' },
    title: choices.title || name || prompt || 'New conversation',
    ...(choices.pinned && { isPinned: true }),
    ...(!source.profile && { isFromTerminal: true }),
  };
}

/** A file that cannot be read spares the others, and is tried again when it changes. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Every session file, kept in step with the disk and with the database. */
export class Library {
  readonly #database: Database;
  /** What the database holds, by path. */
  readonly #stored: Map<string, Reading>;
  readonly #known = new Map<string, Known>();
  readonly #unread = new Set<Known>();
  readonly #touched = new Set<string>();
  /** Their text is still to be removed. */
  readonly #stale: string[] = [];
  #sources: Source[] = [];
  /** Kept until the next change. */
  #newestFirst: Searchable[] | undefined;

  constructor(database: Database) {
    this.#database = database;
    this.#stored = database.readings();
  }

  get unread(): number {
    return this.#unread.size;
  }

  /** What has changed in the list since the last call. */
  takeListings(): Listing[] {
    const listings = [...this.#touched].map((path): Listing => {
      const known = this.#known.get(path);
      return [path, known && summaryOf(known)];
    });
    this.#touched.clear();
    return listings;
  }

  /** Notices all that has come, changed or gone. It reads no more than a list needs. */
  scan(sources: Source[]): void {
    this.#sources = sources;
    const present = new Set<string>();
    this.#change(() => {
      for (const source of sources) {
        const names = namesIn(source.folder);
        const sidecars = new Set(source.sidecars ? namesIn(source.sidecars) : names);
        for (const name of names) {
          const file = this.#known.get(join(source.folder, name)) ?? sessionFileIn(source, name);
          if (!file) continue;
          present.add(file.path);
          this.#look(file, sidecars.has(basename(file.sidecar)));
        }
      }
      for (const path of [...this.#known.keys(), ...this.#stored.keys()]) if (!present.has(path)) this.#forget(path);
    });
  }

  lookAt(paths: string[]): void {
    this.#change(() => {
      for (const path of paths) {
        const source = this.#sources.find(({ folder }) => folder === dirname(path));
        const file = source && sessionFileIn(source, basename(path));
        if (file) this.#look(file);
      }
    });
  }

  /** Indexes for a moment, newest first. */
  readSome(): void {
    const deadline = performance.now() + SLICE_MS;
    this.#change(() => {
      for (const known of [...this.#unread].sort((a, b) => b.updatedAt - a.updatedAt)) {
        if (performance.now() > deadline) break;
        this.#readOn(known);
      }
    });
  }

  /** The conversations that hold every word: those whose title does, and then the newest. */
  search(query: string): Found[] {
    const words = wordsOf(query).sort((a, b) => b.length - a.length);
    if (words.length === 0) return [];
    const finders = words.map((word) => ({ word, ...this.#database.finder(word) }));
    type Candidate = [Searchable, needed: typeof finders];
    const byTitle: Candidate[] = [];
    const byText: Candidate[] = [];
    for (const searchable of this.#searchables()) {
      const needed = finders.filter(({ word }) => !searchable.title.includes(word));
      if (needed.every(({ mayHold }) => mayHold(searchable.path)))
        (needed.length === 0 ? byTitle : byText).push([searchable, needed]);
    }

    const found: Found[] = [];
    for (const [{ path, summary }, needed] of [...byTitle, ...byText]) {
      if (found.length === MAX_FOUND) break;
      const [first, ...others] = needed;
      const passage = first ? first.passageIn(path) : (finders[0]?.passageIn(path) ?? summary.title);
      if (passage === undefined || !others.every(({ passageIn }) => passageIn(path))) continue;
      found.push({ ...summary, snippet: snippetOf(passage, [...needed.map(({ word }) => word), ...words]) });
    }
    return found;
  }

  #searchables(): Searchable[] {
    this.#newestFirst ??= [...this.#known.values()]
      .flatMap((known) => {
        const summary = known.source.isTemporary ? undefined : summaryOf(known);
        return summary ? { path: known.path, summary, title: fold(summary.title) } : [];
      })
      .sort((a, b) => b.summary.updatedAt - a.summary.updatedAt);
    return this.#newestFirst;
  }

  /** Removals go together, since many cost little more than a few. */
  #change(work: () => void): void {
    this.#newestFirst = undefined;
    this.#database.transaction(() => {
      work();
      if (this.#stale.length > 0) this.#database.remove(this.#stale.splice(0));
    });
  }

  #look(file: SessionFile, mayHaveSidecar = true): void {
    const { path, sidecar } = file;
    const before = this.#known.get(path);
    const stats = ifReadable(() => statSync(path, { bigint: true }));
    if (!stats?.isFile()) return this.#forget(path);
    const revision = revisionIn(stats);
    const sidecarRevision = mayHaveSidecar ? revisionOf(sidecar) : '';
    if (before?.revision === revision && before.sidecarRevision === sidecarRevision) return;

    const size = Number(stats.size);
    const reading = this.#readingOf(path, revision, size);
    if (!reading) return this.#forget(path);
    const choices = sidecarRevision ? openSidecar(sidecar).read().value : {};
    const facts = { revision, size, updatedAt: Number(stats.mtimeMs) };
    const known = Object.assign(before ?? { ...file }, { ...facts, reading, sidecarRevision, choices });
    this.#known.set(path, known);
    this.#touched.add(path);
    if (reading.revision !== revision) this.#unread.add(known);
  }

  /** pi only appends, so what was read still holds, unless someone else has changed the file. */
  #readingOf(path: string, revision: string, size: number): Reading | undefined {
    const known = this.#known.get(path);
    const reading = known?.reading ?? this.#stored.get(path);
    if (reading && (known?.revision ?? reading.revision) === revision) return reading;
    const hasGrown = reading && size > (known?.size ?? reading.offset);
    if (hasGrown && ifReadable(() => sealOf(path, reading.offset)) === reading.seal) return reading;
    this.#forgetText(path);
    return ifReadable(() => firstReading(path));
  }

  #readOn(known: Known): void {
    const { path, revision, source, reading: before } = known;
    const step = ifReadable(() => readOn(path, before, revision));
    if (!step) return this.#forget(path);
    const { reading, passages } = step;
    known.reading = reading;
    if (reading.revision) this.#unread.delete(known);
    if (reading.name !== before.name || reading.prompt !== before.prompt) this.#touched.add(path);
    if (source.isTemporary) return;
    this.#database.save(path, reading, passages);
    this.#stored.set(path, reading);
  }

  #forget(path: string): void {
    const known = this.#known.get(path);
    this.#forgetText(path);
    if (!known) return;
    this.#unread.delete(known);
    this.#known.delete(path);
    this.#touched.add(path);
  }

  #forgetText(path: string): void {
    if (this.#stored.delete(path)) this.#stale.push(path);
  }
}
