import { createHash, hash, randomUUID } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { chmod, copyFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { PierError, withDiskAt } from '../../shared/problem.ts';
import type { Foundation } from '../core.ts';
import { isNewerFile, listFolder, readRecord, readText, writeText } from '../home/files.ts';
import { makePrivateFolder } from '../home/home.ts';
import { inodeOf, takeFromTrash } from '../home/trash.ts';
import { breathe } from '../platform/breathe.ts';
import { moveSync } from '../platform/move.ts';
import { isWithin } from '../platform/paths.ts';
import { type Content, isHalfWritten } from '../platform/replace-file.ts';
import { type Agreement, agreementSchema } from '../secrets/agreed-references.ts';
import { deleteUnusedKeys } from '../secrets/unused-keys.ts';
import { asFile } from './records.ts';

export interface Write {
  path: string;
  /** Left out, the file is removed. */
  content?: Content;
  isExecutable?: boolean;
  /** The text that the content was worked out from, or `null` for no file. */
  expected?: string | null;
}

export interface Work {
  writes: Write[];
  /** By account. None of them exists yet. */
  keys: Map<string, string>;
  /** Accounts that go once the work can no longer be undone, unless something still refers to them. */
  retired: string[];
  agreements: Agreement[];
  /** Runs first, and puts these paths in the trash. Whoever asks for it restores them, unless Pier is killed. */
  discard?: { paths: string[]; run(): Promise<void> };
  /** Runs once the files are in place, and may change the files that `touches` names. */
  finish?: { touches(): string[]; run(): Promise<void> };
}

const journalSchema = z.object({
  /** Each that `existed` has a copy beside the journal, named by its place in this list. */
  files: z.array(z.object({ path: z.string(), existed: z.boolean() })),
  trashed: z.array(z.object({ path: z.string(), inode: z.string() })).default([]),
  accounts: z.array(z.string()),
  retired: z.array(z.string()),
  agreements: z.array(agreementSchema),
});

type Journal = z.output<typeof journalSchema>;
type Parts = Pick<Foundation, 'home' | 'disk' | 'log' | 'keychain' | 'secrets' | 'gateways' | 'profiles' | 'trust'>;

const JOURNAL = 'journal.json';
const DONE = 'done';
const NO_JOURNAL: Journal = { files: [], trashed: [], accounts: [], retired: [], agreements: [] };

const journalsOf = ({ home }: Parts): string => join(home.bundles, '.undo');
const stateOf = (path: string): Promise<string> =>
  createReadStream(path)
    .reduce((digest, chunk) => digest.update(chunk), createHash('sha256'))
    .then(
      (digest) => digest.digest('hex'),
      () => '',
    );

/** Changes to files, keys and agreements that happen all or not at all, even if Pier is killed, and can be undone. */
export class Transaction {
  readonly #parts: Parts;
  readonly #folder: string;
  readonly #journal: Journal;
  /** The digest of each file as it was left. */
  readonly #written = new Map<string, string>();

  private constructor(parts: Parts, name: string, journal: Journal) {
    this.#parts = parts;
    this.#folder = join(journalsOf(parts), name);
    this.#journal = journal;
  }

  static async run(parts: Parts, work: Work): Promise<Transaction> {
    const { writes, keys, retired, agreements, discard, finish } = work;
    const { keychain, secrets } = parts;
    const fresh = agreements.filter((agreement) => !secrets.agreed.has(agreement));
    const trashed = (discard?.paths ?? []).map((path) => ({ path, inode: inodeOf(path) }));
    const journal = { files: [], trashed, accounts: [...keys.keys()], retired, agreements: fresh };
    const transaction = new Transaction(parts, randomUUID(), journal);
    try {
      // The keychain may keep us waiting, so it comes before any file is looked at.
      await transaction.#keep([]);
      await discard?.run();
      for (const [account, secret] of keys) await keychain.write(account, secret);
      for (const { path, expected } of writes)
        if (expected !== undefined && expected !== (readText(path) ?? null)) throw changedMeanwhile(path);
      await transaction.#keep(writes.map(({ path }) => path));
      await secrets.agreed.add(fresh);
      for (const write of writes) await transaction.#write(write);
      await transaction.#keep(finish?.touches() ?? []);
      await finish?.run();
      await writeText(join(transaction.#folder, DONE), '');
      return transaction;
    } catch (error) {
      await transaction.#giveUp();
      throw withDiskAt(parts.home.path, error);
    } finally {
      transaction.#announce();
    }
  }

  /** Deals with what a Pier that was killed left. The files are back before this first waits. */
  static async recover(parts: Parts): Promise<void> {
    const found = listFolder(journalsOf(parts)).flatMap((name) => {
      const path = join(journalsOf(parts), name, JOURNAL);
      if (isNewerFile(path)) return []; // Only its author knows what it asks for.
      const data = readRecord(path, journalSchema) ?? NO_JOURNAL;
      return new Transaction(parts, name, data);
    });
    const done = found.filter((transaction) => existsSync(join(transaction.#folder, DONE)));
    await Promise.all(found.filter((transaction) => !done.includes(transaction)).map((cut) => cut.#takeBack()));
    // Only now, since a key that these retire may be needed by a file that has just come back.
    for (const transaction of done) await transaction.close();
  }

  /** A file that has changed since, which an undo would take the user's work away with. */
  async changedFile(): Promise<string | undefined> {
    for (const [path, digest] of this.#written) if ((await stateOf(path)) !== digest) return path;
    return undefined;
  }

  async rollBack({ atOnce = false } = {}): Promise<void> {
    const { files, accounts, agreements } = this.#journal;
    if (existsSync(join(this.#folder, DONE))) rmSync(join(this.#folder, DONE));
    for (const [index, { path, existed }] of [...files.entries()].reverse()) {
      if (!atOnce) await breathe();
      const copy = join(this.#folder, String(index));
      if (!existed) this.#remove(path);
      else if (existsSync(copy)) {
        makePrivateFolder(dirname(path));
        moveSync(copy, path);
      }
    }
    files.length = 0; // If the rest has to be tried again, they may have been saved anew by then.
    this.#announce();
    await this.#parts.secrets.agreed.remove(agreements).finally(() => this.#end(accounts));
  }

  /** It can no longer be undone. */
  close(): Promise<void> {
    return this.#end(this.#journal.retired);
  }

  /** A journal that stayed would, at the next start, take back whatever had been saved in those files since. */
  async #giveUp(): Promise<void> {
    const { disk, log } = this.#parts;
    try {
      await this.rollBack();
    } catch (error) {
      log(error);
      disk.retryLater(() => void this.#giveUp());
    }
  }

  async #takeBack(): Promise<void> {
    for (const { path, inode } of this.#journal.trashed) takeFromTrash(this.#parts.home, inode, path);
    this.#removeHalfWritten();
    await this.rollBack({ atOnce: true });
  }

  /** Or they would keep the import's folders from going. */
  #removeHalfWritten(): void {
    for (const folder of new Set(this.#journal.files.map(({ path }) => dirname(path))))
      for (const name of existsSync(folder) ? readdirSync(folder).filter(isHalfWritten) : [])
        rmSync(join(folder, name));
  }

  async #keep(paths: string[]): Promise<void> {
    const { files } = this.#journal;
    makePrivateFolder(this.#folder);
    const kept: Journal['files'] = [];
    for (const written of new Set(paths)) {
      await breathe();
      const existed = existsSync(written);
      const path = existed ? realpathSync.native(written) : written;
      if (existed) await copyFile(path, join(this.#folder, String(files.length + kept.length)));
      kept.push({ path, existed });
    }
    files.push(...kept);
    await writeText(join(this.#folder, JOURNAL), asFile(this.#journal));
  }

  async #write({ path, content, isExecutable }: Write): Promise<void> {
    if (content === undefined) this.#remove(path);
    else if (!Buffer.isBuffer(content) || existsSync(path)) await writeText(path, content);
    else {
      // A bundle may have thousands of files. Nothing refers to a new one yet, and the journal takes it away again.
      makePrivateFolder(dirname(path));
      await writeFile(path, content, { mode: 0o600 });
    }
    if (isExecutable) await chmod(path, 0o700);
    const isWhole = typeof content === 'string' || Buffer.isBuffer(content);
    this.#written.set(path, isWhole ? hash('sha256', content) : await stateOf(path));
  }

  /** With the folders that this leaves empty, short of those at the top of Pier's data. */
  #remove(path: string): void {
    const top = this.#parts.home.path;
    if (existsSync(path)) rmSync(path);
    try {
      for (let folder = dirname(path); isWithin(top, dirname(dirname(folder))); folder = dirname(folder))
        rmdirSync(folder);
    } catch {} // It is not empty, or was never made.
  }

  async #end(accounts: string[]): Promise<void> {
    await deleteUnusedKeys(this.#parts, accounts);
    if (existsSync(this.#folder)) await rm(this.#folder, { recursive: true, force: true });
  }

  #announce(): void {
    const { gateways, profiles, trust } = this.#parts;
    for (const { changed } of [gateways, profiles, trust]) changed.emit();
  }
}

function changedMeanwhile(path: string): PierError {
  return new PierError({
    code: 'conflict',
    message: `${path} changed meanwhile, so nothing was done.`,
    hint: 'Try again.',
  });
}
