import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Findings } from '../../../shared/history.ts';
import { endsWithin } from '../../platform/async.ts';
import { loopTurn } from '../../platform/breathe.ts';
import { revisionOf } from '../../platform/paths.ts';
import { Database } from './database.ts';
import { FolderWatch } from './folder-watch.ts';
import { Library, type Listing } from './library.ts';
import { type Source, withProjectFolders } from './sources.ts';

/** A network drive reports no changes, so the watch is relied on for only this long after a scan. */
const TRUST_MS = 60_000;
/** Enough for what a few turns added. With more to read, a search answers from the newest conversations. */
const SEARCH_PATIENCE_MS = 100;

/** Differs once a folder has been added, or a file has come or gone. */
const outlineOf = (sources: Source[]): string => JSON.stringify(sources.map((each) => [each, revisionOf(each.folder)]));

export interface ListChange {
  listings: Listing[];
  /** They replace all earlier ones. */
  isWhole: boolean;
}

/** Keeps the library up to date in the background, and starts afresh when its database fails. */
export class Indexer {
  readonly #folder: string;
  readonly #onChange: (change: ListChange) => void;
  readonly #watch = new FolderWatch((paths) => (paths ? this.lookAt(paths) : this.scan(this.#sources)));
  #sources: Source[] = [];
  #scanned = { outline: '', at: 0 };
  #database: Database | undefined;
  #library: Library | undefined;
  #reading: Promise<void> | undefined;
  /** A file is new until it holds everything. */
  #store: 'file' | 'new file' | 'memory' = 'file';

  constructor(folder: string, onChange: (change: ListChange) => void) {
    this.#folder = folder;
    this.#onChange = onChange;
  }

  scan(sources: Source[]): void {
    this.#sources = sources;
    this.#use((library, isNew) => isNew || this.#scan(library));
  }

  /** As `scan`, but where the watch has seen all that changed, it spares a look at every file. */
  async catchUp(sources: Source[]): Promise<void> {
    // Only Linux has a change's report ready once it is made. It is read between two turns of the event loop.
    if (process.platform !== 'linux') return this.scan(sources);
    await loopTurn();
    const all = sources.flatMap(withProjectFolders);
    const isWatched = all.every(({ folder }) => !existsSync(folder) || this.#watch.follows(folder));
    const isRecent = Math.abs(Date.now() - this.#scanned.at) < TRUST_MS;
    if (this.#library && isWatched && isRecent && this.#scanned.outline === outlineOf(all)) this.#watch.flush();
    else this.scan(sources);
  }

  lookAt(paths: string[]): void {
    // A profile's first session comes in a folder that is not watched yet.
    const isWatched = paths.every((path) => this.#watch.follows(dirname(path)));
    this.#use((library) => (isWatched ? library.lookAt(paths) : this.#scan(library)));
  }

  async search(query: string): Promise<Findings> {
    if (this.#reading) await endsWithin(SEARCH_PATIENCE_MS, this.#reading);
    return this.#use((library) => ({ found: library.search(query), unread: library.unread }));
  }

  #scan(library: Library): void {
    const sources = this.#sources.flatMap(withProjectFolders);
    this.#watch.follow(sources.map(({ folder }) => folder));
    this.#scanned = { outline: outlineOf(sources), at: Date.now() };
    library.scan(sources);
  }

  /** A failure costs the file. Where no new one can be written whole either, the index lives in memory until Pier quits. */
  #use<T>(work: (library: Library, isNew: boolean) => T): T {
    try {
      const isNew = !this.#library;
      this.#database ??= new Database(this.#store === 'memory' ? undefined : this.#folder);
      this.#library ??= new Library(this.#database);
      if (isNew) this.#scan(this.#library);
      const result = work(this.#library, isNew);
      const listings = this.#library.takeListings();
      if (isNew || listings.length > 0) this.#onChange({ listings, isWhole: isNew });
      if (this.#library.unread > 0) this.#reading ??= this.#readAll();
      else if (this.#store === 'new file') this.#store = 'file';
      return result;
    } catch (error) {
      this.#database?.close();
      this.#database = undefined;
      this.#library = undefined;
      if (this.#store === 'memory') throw error;
      this.#store = this.#store === 'file' ? 'new file' : 'memory';
      Database.erase(this.#folder);
      return this.#use(work);
    }
  }

  async #readAll(): Promise<void> {
    do {
      await setImmediate();
      this.#use((library) => library.readSome());
    } while (this.#library?.unread);
    this.#reading = undefined;
  }
}
