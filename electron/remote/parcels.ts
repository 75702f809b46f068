import { hash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { lstat, readdir, realpath } from 'node:fs/promises';
import { basename, join, parse, sep } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { ParsedFiles } from '../home/files.ts';
import { HOLDS_KEYS } from '../secrets/credential-places.ts';
import { resolveImports, specifiersIn, withDependencies } from '../trust/imports.ts';
import type { Link } from './link.ts';

const MAX_FILES = 30_000;
const MAX_MB = 200;
const MODULE = /\.[cm]?[jt]sx?$/;

const isNeverShipped = (name: string): boolean => HOLDS_KEYS.test(name) || /^\.(git$|env\.)/.test(name);

export interface Item {
  /** On this machine. */
  source: string;
  /** Within its parcel. */
  path: string;
  /** For a link: where in the parcel it leads. */
  target?: string;
  size: number;
  revision: string;
  isExecutable: boolean;
}

/** Files that a host keeps under a name which changes when they do, so that each is sent once and never replaced. */
export interface Parcel {
  name: string;
  cargo: Item[];
}

/** A real path keeps its place in a parcel, so that relative imports and links lead where they do here. */
export function pathInParcel(real: string): string {
  return `/${real.slice(parse(real).root.length).split(sep).join('/')}`;
}

/** Gathers what lies under real paths. A link is kept, but brings in what it leads to only if that is a skill or prose. */
export class Cargo {
  readonly items: Item[] = [];
  readonly #seen = new Set<string>();
  readonly #unneeded: RegExp | undefined;
  #bytes = 0;

  constructor(unneeded?: RegExp) {
    this.#unneeded = unneeded;
  }

  async add(source: string): Promise<void> {
    if (this.#seen.has(source) || isNeverShipped(basename(source)) || this.#unneeded?.test(source)) return;
    this.#seen.add(source);
    const stats = await lstat(source).catch(() => undefined);
    if (stats?.isDirectory()) {
      await Promise.all((await readdir(source)).map((name) => this.add(join(source, name))));
      return;
    }
    const real = stats?.isSymbolicLink() ? await realpath(source).catch(() => undefined) : undefined;
    if (!stats || !(real || stats.isFile())) return;
    const { size, ctimeMs, mode } = stats;
    this.items.push({
      ...{ source, path: pathInParcel(source), target: real && pathInParcel(real), size },
      revision: `${size}:${ctimeMs}`,
      isExecutable: (mode & 0o100) !== 0,
    });
    this.#bytes += size;
    if (this.items.length > MAX_FILES || this.#bytes > MAX_MB * 1024 * 1024) throw tooMuch(source);
    if (real && (/\.md$/i.test(real) || existsSync(join(real, 'SKILL.md')))) await this.add(real);
  }
}

function tooMuch(last: string): PierError {
  return new PierError({
    code: 'invalid',
    message: `The profile’s skills and extensions come to over ${MAX_MB} MB or ${MAX_FILES.toLocaleString('en')} files, which is too much to send to a host.`,
    hint: `Name smaller folders under Tools › Extensions. The limit was reached at ${last}.`,
  });
}

const specifiers = new ParsedFiles<string[]>();

/** Extensions come with all that they import. */
export async function packParcel(prose: string[], extensions: string[]): Promise<Parcel | undefined> {
  const cargo = new Cargo();
  const packages = new Set<string>();
  for (const path of extensions) await cargo.add(path);
  const isDependency = (source: string): boolean =>
    extensions.some((root) => source.startsWith(root) && source.includes(`${sep}node_modules${sep}`, root.length));
  // The list grows as it is read.
  for (const { source } of cargo.items) {
    if (!MODULE.test(source) || isDependency(source)) continue;
    const found = resolveImports(
      source,
      specifiers.read(source, () => specifiersIn(readFileSync(source, 'utf8'))) ?? [],
    );
    for (const file of found.files) await cargo.add(await realpath(file));
    for (const folder of found.packages) packages.add(folder);
  }
  for (const path of [...withDependencies(packages), ...prose]) await cargo.add(path);

  const items = cargo.items.sort((a, b) => (a.path < b.path ? -1 : 1));
  const digest = hash('sha256', items.map(({ path, revision }) => `${path} ${revision}`).join('\n'));
  return items.length > 0 ? { name: `files-${digest.slice(0, 24)}`, cargo: items } : undefined;
}

export async function sendParcel(link: Link, parcel: string, cargo: Item[]): Promise<void> {
  for (const { source, path, target, size, isExecutable } of cargo) {
    if (target) {
      await link.sendPaced({ type: 'link', parcel, path, target });
      continue;
    }
    for await (const chunk of size > 0 ? createReadStream(source, { highWaterMark: 256 * 1024 }) : [Buffer.alloc(0)])
      await link.sendPaced({ type: 'file', parcel, path, isExecutable, data: chunk.toString('base64') });
  }
  if (cargo.length > 0) link.send({ type: 'seal', parcel });
}
