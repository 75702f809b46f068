import { existsSync, realpathSync, statSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isRemotePackage } from '../../shared/packages.ts';
import { PierError } from '../../shared/problem.ts';
import { DEPENDENCIES } from '../../shared/trust.ts';
import { PROMPT_FILES } from '../home/home.ts';
import { type BundleFile, RESOURCE_LISTS } from '../imports/bundle.ts';
import { mapStrings } from '../platform/map-strings.ts';
import { expandTilde, isWithin, withAncestors } from '../platform/paths.ts';
import type { TomlTable } from '../profiles/toml.ts';
import { HOLDS_KEYS } from '../secrets/credential-places.ts';
import { readCode } from '../trust/code-files.ts';
import { type StoredProfile, wordsIn } from './stored-profile.ts';

const MAX_FILES = 2_000;
const MAX_MB = 32;

/** In a profile's folder: its past, and what an export writes by itself. */
const NOT_RESOURCES = ['agent', 'sessions', 'profile.toml', ...Object.values(PROMPT_FILES)];
const UNMENTIONED = ['.git', '.DS_Store'];

export interface Gathered {
  files: BundleFile[];
  /** The profile's document, with each path leading to `files`. */
  document: TomlTable;
  notes: string[];
}

const withSlashes = (path: string): string => path.split(sep).join('/');

/** Copies of the files that a profile names, wherever they are. */
class Gatherer {
  readonly files = new Map<string, BundleFile>();
  readonly notes: string[] = [];
  readonly #folder: string;
  #bytes = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Its place in the export, if it is one of the profile's own files. */
  ownPath(written: string): string | undefined {
    const path = resolve(this.#folder, written);
    if (!isWithin(this.#folder, path) || !existsSync(path)) return undefined;
    const own = withSlashes(relative(this.#folder, path));
    return own && !NOT_RESOURCES.includes(own.split('/')[0] ?? '') ? own : undefined;
  }

  /** Returns the path that is to stand in the list. */
  async addListed(list: string, written: string): Promise<string> {
    const path = resolve(this.#folder, expandTilde(written));
    if (!existsSync(path)) {
      const message = `In the ${list} of this profile, ${path} does not exist.`;
      throw new PierError({ code: 'not_found', message, hint: 'Correct or remove it under Tools › Extensions.' });
    }
    const own = this.ownPath(path);
    const source = own ? path : realpathSync.native(path);
    const isModule = list === 'extensions' && statSync(source).isFile();
    const imported = isModule ? await this.#importsOf(source) : [];
    if (own && imported.every((file) => this.ownPath(file))) {
      for (const file of [path, ...imported]) await this.add(file, this.ownPath(file) as string);
      return isAbsolute(expandTilde(written)) ? own : written;
    }
    const name = basename(path);
    if (imported.length === 0) return this.add(source, this.#freePath(list, name));

    // They keep their places relative to each other, in a folder of their own.
    const root = withAncestors(dirname(source)).find((folder) => imported.every((file) => isWithin(folder, file)));
    const target = this.#freePath(list, basename(name, extname(name)));
    const place = (file: string): string => `${target}/${withSlashes(relative(root ?? sep, file))}`;
    for (const file of imported) await this.add(file, place(file));
    return this.add(source, place(source));
  }

  async add(source: string, path: string): Promise<string> {
    const stats = await stat(source);
    if (HOLDS_KEYS.test(basename(source))) this.notes.push(`${path} is left out, because such files hold keys.`);
    else if (stats.isDirectory()) await this.#addFolder(source, path);
    else if (stats.isFile() && !this.files.has(path)) {
      this.#requireRoom(stats.size, source);
      this.files.set(path, { path, bytes: await readFile(source), isExecutable: (stats.mode & 0o100) > 0 });
    }
    return path;
  }

  async #addFolder(source: string, path: string): Promise<void> {
    for (const entry of await readdir(source, { withFileTypes: true })) {
      const inner = `${path}/${entry.name}`;
      // Someone else's skill could hold a link to any file of the user's.
      if (entry.isSymbolicLink()) this.notes.push(`${inner} is left out, because it is a link.`);
      else if (entry.name === 'node_modules') this.notes.push(`${inner} is left out. Install it again with npm.`);
      else if (!UNMENTIONED.includes(entry.name)) await this.add(join(source, entry.name), inner);
    }
  }

  async #importsOf(module: string): Promise<string[]> {
    const code = Object.keys(await readCode(dirname(module), [module]));
    if (code.includes(DEPENDENCIES)) this.notes.push(`The npm packages that ${basename(module)} imports are left out.`);
    return code
      .filter((name) => name !== DEPENDENCIES && name !== basename(module))
      .map((name) => join(dirname(module), name));
  }

  #freePath(list: string, name: string): string {
    const taken = [...this.files.keys()].map((path) => `${path.toLowerCase()}/`);
    for (let count = 1; ; count++) {
      // A skill's and a prompt's name is that of its file, so it is the folder above that gives way.
      const path = `${list}${count > 1 ? `-${count}` : ''}/${name}`;
      if (!this.ownPath(path) && !taken.some((other) => other.startsWith(`${path.toLowerCase()}/`))) return path;
    }
  }

  #requireRoom(size: number, source: string): void {
    this.#bytes += size;
    if (this.files.size < MAX_FILES && this.#bytes <= MAX_MB * 1024 * 1024) return;
    throw new PierError({
      code: 'invalid',
      message: `With ${source}, the profile’s files come to more than ${MAX_FILES} files or ${MAX_MB} MB.`,
      hint: 'Name smaller folders under Tools › Extensions.',
    });
  }
}

export async function gatherResources({ folder, document }: StoredProfile): Promise<Gathered> {
  const gatherer = new Gatherer(folder);
  const moved = new Map<string, string>();
  for (const list of RESOURCE_LISTS) {
    for (const written of (document[list] ?? []) as string[])
      if (!isRemotePackage(written)) moved.set(`${list} ${written}`, await gatherer.addListed(list, written));
  }
  // Any other field may name a file beside profile.toml, such as a server's script.
  for (const word of wordsIn(document).filter((word) => /[./]/.test(word) && !isAbsolute(word))) {
    const own = gatherer.ownPath(word);
    if (own) await gatherer.add(join(folder, own), own);
  }
  return {
    files: [...gatherer.files.values()],
    document: mapStrings(document, (text, [list]) => moved.get(`${list} ${text}`) ?? text),
    notes: [...new Set(gatherer.notes)],
  };
}
