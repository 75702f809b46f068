import { posix } from 'node:path';
import type { Fields } from '../../../shared/fields.ts';
import type { BundleFile } from '../bundle.ts';
import { decodeText, parseJson } from './documents.ts';
import { LIMITS, pastLimit, refusal, requireCount, requireSize } from './limits.ts';

export type ItemKind = 'file' | 'folder' | 'link' | 'special';

/** An archive, or a folder on this machine. Paths are relative with forward slashes, and the top is `''`. */
export interface Storage {
  list(folder: string): Promise<Map<string, ItemKind>>;
  read(path: string): Promise<Omit<BundleFile, 'path'>>;
}

const LITTER = /^(__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini)$/i;
const ASK_AGAIN = 'Ask whoever made it for a bundle of plain files.';

export function refuseOddKind(path: string, kind: ItemKind): void {
  if (kind === 'link')
    throw refusal(
      `“${path}” is a symbolic link, which could lead to any file.`,
      'Put a copy of its target in its place.',
    );
  if (kind === 'special') throw refusal(`“${path}” is neither a file nor a folder.`, ASK_AGAIN);
}

/** Refuses what could not be written safely, and alike, on every platform. */
export class PathChecker {
  readonly #seen = new Map<string, { path: string; isFile: boolean }>();

  add(path: string, kind: ItemKind): void {
    const parts = path.split('/');
    if (parts.length > LIMITS.folderDepth)
      throw pastLimit(`Its folders go more than ${LIMITS.folderDepth} levels deep`);
    if (parts.some((part) => Buffer.byteLength(part) > LIMITS.nameBytes))
      throw pastLimit(`A file’s name is longer than ${LIMITS.nameBytes} bytes`);
    if (/[\p{Cc}\p{Bidi_Control}]/u.test(path)) throw refusal('A file’s name holds a control character.', ASK_AGAIN);
    // Windows takes a backslash for a slash, and drops dots and spaces from the end of a name.
    if (/^[a-z]:|\\/i.test(path) || parts.some((part) => /^[. ]*$/.test(part)))
      throw refusal(`The path “${path}” leads outside the bundle.`, ASK_AGAIN);
    if (process.platform === 'win32' && /[:<>"|?*]/.test(path))
      throw refusal(`Windows cannot hold a file named “${path}”.`, 'Rename it.'); // After a colon comes a file's stream.
    refuseOddKind(path, kind);
    for (let count = 1; count <= parts.length; count++)
      this.#claim(parts.slice(0, count).join('/'), count === parts.length && kind === 'file');
  }

  #claim(path: string, isFile: boolean): void {
    const key = path
      .normalize('NFD')
      .toUpperCase()
      .toLowerCase()
      .replace(/[. ]+(?=\/|$)/g, '');
    const other = this.#seen.get(key);
    if (other?.path === path && (isFile || other.isFile)) throw refusal(`It holds “${path}” twice.`, ASK_AGAIN);
    if (other && other.path !== path)
      throw refusal(`“${other.path}” and “${path}” would be the same name on macOS or Windows.`, 'Rename one of them.');
    this.#seen.set(key, { path, isFile });
  }
}

/** A bundle's files. Only what is asked for is listed or read, and all of that counts against the limits. */
export class Tree {
  /** The files that were read, by path. */
  readonly taken = new Map<string, BundleFile>();
  /** Those of them that go into the profile's folder. */
  readonly kept = new Map<string, BundleFile>();
  readonly #storage: Storage;
  readonly #notes: string[];
  readonly #top: string;
  readonly #listings = new Map<string, Map<string, ItemKind>>();
  readonly #paths = new PathChecker();
  readonly #walked = new Set<string>();
  #bytes = 0;

  constructor(storage: Storage, notes: string[], top = '') {
    this.#storage = storage;
    this.#notes = notes;
    this.#top = top;
  }

  within(folder: string): Tree {
    return new Tree(this.#storage, this.#notes, this.#locate(folder));
  }

  async list(folder = ''): Promise<Map<string, ItemKind>> {
    let listing = this.#listings.get(folder);
    if (!listing) {
      const items = [...(await this.#storage.list(this.#locate(folder)))].filter(([name]) => !LITTER.test(name));
      listing = new Map(items.sort(([a], [b]) => (a < b ? -1 : 1)));
      this.#listings.set(folder, listing);
    }
    return listing;
  }

  /** It goes by listings, so no spelling of a path leads anywhere else, and none leads through a link. */
  async kindOf(path: string): Promise<ItemKind | undefined> {
    let kind: ItemKind | undefined = 'folder';
    let reached = '';
    for (const name of path.split('/')) {
      kind = kind === 'folder' ? (await this.list(reached)).get(name) : undefined;
      if (!kind) return undefined;
      reached = reached ? `${reached}/${name}` : name;
      if (kind === 'file' || kind === 'folder') continue;
      // Only a folder on this machine gets here with one, since an archive that holds one is refused whole.
      const what = kind === 'link' ? 'a symbolic link, which Pier does not follow' : 'neither a file nor a folder';
      this.#notes.push(`${this.#locate(reached)} is left out, because it is ${what}.`);
      return undefined;
    }
    return kind;
  }

  async file(path: string): Promise<BundleFile | undefined> {
    if (this.taken.has(path) || (await this.kindOf(path)) !== 'file') return this.taken.get(path);
    this.#paths.add(path, 'file');
    requireCount('files', this.taken.size + 1, LIMITS.files);
    const file = { path, ...(await this.#storage.read(this.#locate(path))) };
    this.#bytes += file.bytes.length;
    requireSize('Its content', this.#bytes, LIMITS.unpackedBytes);
    this.taken.set(path, file);
    return file;
  }

  async text(path: string): Promise<string | undefined> {
    const file = await this.file(path);
    return file && decodeText(path, file.bytes);
  }

  async json(path: string): Promise<Fields | undefined> {
    const text = await this.text(path);
    return text?.trim() ? parseJson(path, text) : undefined;
  }

  /** The paths of the files at or under a path, less those that are to be skipped. None is read. */
  async walk(path: string, skips: (path: string) => boolean): Promise<string[]> {
    if (skips(path)) return [];
    const kind = await this.kindOf(path);
    requireCount('files', this.#walked.add(path).size, LIMITS.files);
    if (kind !== 'folder') return kind ? [path] : [];
    this.#paths.add(path, kind);
    const paths: string[] = [];
    for (const name of (await this.list(path)).keys()) paths.push(...(await this.walk(`${path}/${name}`, skips)));
    return paths;
  }

  #locate(path: string): string {
    return this.#top ? posix.join(this.#top, path) : path;
  }
}
