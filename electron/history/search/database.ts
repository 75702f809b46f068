import { closeSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { makePrivateFolder } from '../../home/home.ts';
import { fold } from './fold.ts';
import type { Passage } from './passages.ts';
import type { Reading } from './reading.ts';

/** Raise it with any change to the tables, the readings, the passages or the folding. */
const VERSION = 1;
const MAX_TRIGRAMS = 24;
/** A word in more passages than this is met among the newest files sooner than all its files are looked up. */
const MAX_NARROWED = 2000;
/** Wiping one passage's trigrams in place takes about as long as writing those of this many anew. */
const WIPE_COST = 1500;

// Trigrams find any part of a word in any script. With no positions the index is a fraction of the size, and only
// narrows a search down to the passages that are then compared.
const SCHEMA = `
  CREATE TABLE files (path TEXT PRIMARY KEY, reading TEXT NOT NULL);
  CREATE TABLE passages (id INTEGER PRIMARY KEY, path TEXT NOT NULL, is_from_tool INTEGER NOT NULL);
  CREATE INDEX passages_by_file ON passages (path, is_from_tool);
  CREATE TABLE texts (id INTEGER PRIMARY KEY, folded TEXT NOT NULL, text TEXT NOT NULL);
  CREATE VIRTUAL TABLE trigrams USING fts5 (
    folded, content = texts, content_rowid = id, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
  );
  PRAGMA user_version = ${VERSION};
`;

/** Each is quoted, so nothing in a word is FTS syntax. Empty for a word of fewer than three characters. */
function trigramQuery(word: string): string {
  const chars = [...word];
  const trigrams = new Set(chars.slice(2).map((_, index) => chars.slice(index, index + 3).join('')));
  return [...trigrams]
    .slice(0, MAX_TRIGRAMS)
    .map((trigram) => `"${trigram.replaceAll('"', '""')}"`)
    .join(' ');
}

/** The index's file. It is only a cache, so whoever meets an error in it throws it away. */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  /** With no folder, it lives in memory. Throws if the file is damaged or of another version. */
  constructor(folder?: string) {
    const path = folder ? join(folder, 'index.sqlite') : ':memory:';
    if (folder) {
      makePrivateFolder(folder);
      closeSync(openSync(path, 'a', 0o600));
    }
    this.#sqlite = new DatabaseSync(path);
    try {
      // Freed pages are zeroed. A write-ahead log would keep what they held.
      this.#sqlite.exec('PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY');
      const version = this.#sql('PRAGMA user_version').get()?.user_version;
      if (version === 0) this.transaction(() => this.#sqlite.exec(SCHEMA));
      else if (version !== VERSION) throw new Error(`The search index is of version ${version}.`);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  static erase(folder: string): void {
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // The disk is read-only. Opening the file then fails again, and the index goes to memory.
    }
  }

  close(): void {
    if (this.#sqlite.isOpen) this.#sqlite.close();
  }

  /** Nothing is rolled back, since a database that failed is not used again. */
  transaction(work: () => void): void {
    this.#sqlite.exec('BEGIN');
    work();
    this.#sqlite.exec('COMMIT');
  }

  readings(): Map<string, Reading> {
    const rows = this.#sql('SELECT path, reading FROM files').all();
    return new Map(rows.map(({ path, reading }) => [String(path), JSON.parse(String(reading))]));
  }

  save(path: string, reading: Reading, passages: Passage[]): void {
    this.#sql('REPLACE INTO files VALUES (?, ?)').run(path, JSON.stringify(reading));
    for (const { text, isFromTool } of passages) {
      const id = this.#sql('INSERT INTO passages VALUES (NULL, ?, ?)').run(path, Number(isFromTool)).lastInsertRowid;
      const folded = fold(text);
      this.#sql('INSERT INTO texts VALUES (?, ?, ?)').run(id, folded, text);
      this.#sql('INSERT INTO trigrams (rowid, folded) VALUES (?, ?)').run(id, folded);
    }
  }

  /** Leaves nothing of them in the file, where FTS5 by itself would only note that they are gone. */
  remove(paths: string[]): void {
    const list = JSON.stringify(paths);
    const ofFiles = 'path IN (SELECT value FROM json_each(?))';
    const ofPassages = `id IN (SELECT id FROM passages WHERE ${ofFiles})`;
    const going = this.#sql(`SELECT id FROM passages WHERE ${ofFiles}`).all(list).length;
    const staying = Number(this.#sql('SELECT count(*) AS count FROM passages').get()?.count) - going;
    const rewrite = going > staying ? 'rebuild' : going * WIPE_COST > staying && 'optimize';
    this.#sqlite.exec(`INSERT INTO trigrams (trigrams, rank) VALUES ('secure-delete', ${Number(!rewrite)})`);
    if (rewrite !== 'rebuild')
      this.#sql(
        `INSERT INTO trigrams (trigrams, rowid, folded) SELECT 'delete', id, folded FROM texts WHERE ${ofPassages}`,
      ).run(list);
    this.#sql(`DELETE FROM texts WHERE ${ofPassages}`).run(list);
    for (const table of ['passages', 'files']) this.#sql(`DELETE FROM ${table} WHERE ${ofFiles}`).run(list);
    if (rewrite) this.#sql('INSERT INTO trigrams (trigrams) VALUES (?)').run(rewrite);
  }

  /** For a folded word, gives what finds the best passage of a file that holds it. */
  finder(word: string): { mayHold(path: string): boolean; passageIn(path: string): string | undefined } {
    const query = trigramQuery(word);
    const matching = this.#sql('SELECT json_group_array(rowid) AS ids FROM trigrams WHERE trigrams MATCH ?');
    const list = query && String(matching.get(query)?.ids);
    const ids = list ? new Set(JSON.parse(list)) : undefined;
    const files = this.#sql('SELECT path FROM passages WHERE id IN (SELECT value FROM json_each(?))');
    const paths = ids && ids.size <= MAX_NARROWED ? new Set(files.all(list).map(({ path }) => path)) : undefined;
    const passages = this.#sql('SELECT id FROM passages WHERE path = ? ORDER BY is_from_tool, id');
    const holding = this.#sql('SELECT text FROM texts WHERE id = ? AND instr(folded, ?)');
    const stored = this.#sql('SELECT folded, text FROM texts WHERE id = ?');
    // SQLite does not notice garbage within a long text. It shows where the trigrams promised a word that is not there.
    const requireWhole = (id: SQLInputValue): void => {
      const { folded, text } = stored.get(id) ?? {};
      if (folded !== fold(String(text))) throw new Error('The search index is damaged.');
    };
    return {
      mayHold: (path) => !paths || paths.has(path),
      passageIn(path): string | undefined {
        for (const { id = null } of passages.all(path)) {
          const row = !ids || ids.has(id) ? holding.get(id, word) : undefined;
          if (row) return String(row.text);
          if (paths && ids?.has(id)) requireWhole(id);
        }
        return undefined;
      },
    };
  }

  #sql(text: string): StatementSync {
    return this.#statements.getOrInsertComputed(text, () => this.#sqlite.prepare(text));
  }
}
