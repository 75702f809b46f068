import { hash } from 'node:crypto';
import { accessSync, constants, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { DEPENDENCIES } from '../../shared/trust.ts';
import { ParsedFiles } from '../home/files.ts';
import { breathe } from '../platform/breathe.ts';
import { revisionOf } from '../platform/paths.ts';
import { resolveImports, specifiersIn, withDependencies } from './imports.ts';

const MAX_FILES = 30_000;
const MAX_SHOWN_BYTES = 300_000;
const MAX_READ_BYTES = 20_000_000;

/** What an extension keeps beside its code changes all the time, and does not run. */
const DATA = /\.(md|txt|jsonl?|log|lock|map|csv|png|jpe?g|gif|webp|svg|db|sqlite3?)(-wal|-shm)?$|^\.DS_Store$/i;
const DECIDES_WHAT_RUNS = /^(package|settings|mcp)\.json$/;
/** How ELF, Mach-O and WebAssembly files begin. A NUL says nothing, since a comment can hold one. */
const COMPILED = ['7f454c46', 'cffaedfe', 'cafebabe', '0061736d'];

export const SCRIPT_NAME = /\.([cm]?[jt]sx?|(ba|z)?sh|fish|py|rb|pl|php|lua|ps1|bat|cmd|jar)$/i;

export interface FileState {
  digest: string;
  text?: string;
}

export type Files = Record<string, FileState>;

export class TooManyFiles extends Error {}

const known = new ParsedFiles<FileState & { specifiers: string[] }>();

const isCompiled = (bytes: Buffer): boolean => COMPILED.includes(bytes.toString('hex', 0, 4));

/** Nothing for what is compiled, or too long to show. */
export function shownText(bytes: Buffer): string | undefined {
  return isCompiled(bytes) || bytes.length > MAX_SHOWN_BYTES ? undefined : bytes.toString();
}

/** A file that Pier may not read may still be one that can be run. */
function readFile(path: string, size: number): (FileState & { specifiers: string[] }) | undefined {
  return known.read(path, () => {
    if (size > MAX_READ_BYTES || !mayRead(path)) return { digest: revisionOf(path), specifiers: [] };
    const bytes = readFileSync(path);
    // Git on Windows changes line ends, and not the code.
    const digest = hash('sha256', bytes.toString('latin1').replaceAll('\r\n', '\n'));
    return { digest, text: shownText(bytes), specifiers: isCompiled(bytes) ? [] : specifiersIn(bytes.toString()) };
  });
}

function mayRead(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

export function isScript(path: string): boolean {
  const { size } = statSync(path);
  return SCRIPT_NAME.test(path) || (size <= MAX_SHOWN_BYTES && Boolean(readFile(path, size)?.text?.startsWith('#!')));
}

function isData(path: string): boolean {
  return DATA.test(basename(path)) && !DECIDES_WHAT_RUNS.test(basename(path));
}

/** Each file under the paths once, wherever links lead. `enter` says whether to look inside a folder. */
function* filesUnder(
  paths: string[],
  seen: Set<string>,
  enter: (folder: string) => boolean,
): Generator<[string, Stats]> {
  for (const path of paths) {
    let stats: Stats;
    let names: string[] = [];
    try {
      stats = statSync(path);
      const real = stats.isDirectory() ? realpathSync.native(path) : path;
      if (seen.has(real)) continue;
      seen.add(real);
      if (stats.isDirectory() && enter(path)) names = readdirSync(path).sort();
    } catch {
      continue; // What Pier cannot reach, pi cannot either.
    }
    if (seen.size > MAX_FILES) throw new TooManyFiles();
    if (stats.isFile()) yield [path, stats];
    yield* filesUnder(
      names.map((name) => join(path, name)),
      seen,
      enter,
    );
  }
}

/** The Markdown files under the paths, by their names from `base`. */
export function readProse(base: string, paths: string[]): Files {
  const found = [...filesUnder(paths, new Set(), (folder) => basename(folder) !== 'node_modules')];
  return Object.fromEntries(
    found
      .filter(([path]) => /\.md$/i.test(path))
      .map(([path, { size }]) => [relative(base, path), { digest: '', text: readFile(path, size)?.text }]),
  );
}

/**
 * The code under the paths and all that it imports, by name from `base`. Dependencies, which nobody reads, count as one
 * entry that changes when the code of any of them does.
 */
export async function readCode(base: string, paths: string[], dependencyFolders: string[] = []): Promise<Files> {
  const files: Files = {};
  const dependencies = new Set(dependencyFolders);
  const packages = new Set<string>();
  const walked = new Set<string>();
  const seen = new Set<string>();
  const enter = (folder: string): boolean => {
    if (basename(folder) === 'node_modules') dependencies.add(folder);
    if (basename(folder) === '.git' || dependencies.has(folder)) return false;
    walked.add(realpathSync.native(folder));
    return true;
  };

  for (let named = paths; named.length > 0;) {
    const imported: string[] = [];
    for (const path of named) seen.delete(relative(base, path) in files ? '' : path); // It may have passed for data.
    for (const [path, { size }] of filesUnder(named, seen, enter)) {
      if (isData(path) && !named.includes(path)) continue;
      const { specifiers = [], ...state } = readFile(path, size) ?? { digest: '' };
      files[relative(base, path)] = state;
      const found = resolveImports(path, specifiers);
      imported.push(...found.files);
      for (const folder of found.packages) packages.add(folder);
    }
    named = [...new Set(imported)].filter((path) => !(relative(base, path) in files));
  }

  // A package from npm lies among its own dependencies, and has been read already.
  const revisions: string[] = [];
  for (const folders of [dependencies, withDependencies(packages)]) {
    for (const root of folders) {
      for (const [path, { size, ctimeMs }] of filesUnder([root], walked, (folder) => basename(folder) !== '.git')) {
        if (isData(path)) continue;
        revisions.push(`${path} ${size} ${ctimeMs}`);
        await breathe();
      }
    }
  }
  if (revisions.length > 0) files[DEPENDENCIES] = { digest: hash('sha256', revisions.join('\n')) };
  return files;
}
