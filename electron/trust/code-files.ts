import { hash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { ParsedFiles } from '../home/files.ts';
import { revisionOf } from '../platform/paths.ts';

const MAX_FILES = 30_000;
const MAX_SHOWN_BYTES = 300_000;
const MAX_READ_BYTES = 20_000_000;

/** What an extension keeps beside its code changes all the time, and does not run. */
const DATA = /\.(md|txt|jsonl?|log|lock|map|csv|png|jpe?g|gif|webp|svg|db|sqlite3?)(-wal|-shm)?$|^\.DS_Store$/i;
const DECIDES_WHAT_RUNS = /^(package|settings|mcp)\.json$/;
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`](\.\.?\/[^"'`\n]*)["'`]/g;
const MODULE_ENDINGS = ['', '.ts', '.js', '.mjs', '.cjs', '.tsx', '/index.ts', '/index.js'];

export interface FileState {
  digest: string;
  text?: string;
}

export type Files = Record<string, FileState>;

export class TooManyFiles extends Error {}

const known = new ParsedFiles<FileState & { imports: string[] }>();

function readFile(path: string, size: number): (FileState & { imports: string[] }) | undefined {
  return known.read(path, () => {
    if (size > MAX_READ_BYTES) return { digest: revisionOf(path), imports: [] };
    const bytes = readFileSync(path);
    const text = bytes.toString();
    const imports = [...text.matchAll(RELATIVE_IMPORT)].map(([, target = '']) => resolve(dirname(path), target));
    // Git on Windows changes line ends, and not the code.
    const digest = hash('sha256', bytes.toString('latin1').replaceAll('\r\n', '\n'));
    return { digest, text: size > MAX_SHOWN_BYTES || /\0.*\0/s.test(text) ? undefined : text, imports };
  });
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
 * The code under the paths and all that it imports by a relative path, by name from `base`. Dependencies, which nobody
 * reads, count as one entry that changes when any of them does.
 */
export function readCode(base: string, paths: string[], dependencyFolders: string[] = []): Files {
  const files: Files = {};
  const dependencies = new Set(dependencyFolders);
  const seen = new Set<string>();
  const enter = (folder: string): boolean => {
    if (basename(folder) === 'node_modules') dependencies.add(folder);
    return basename(folder) !== '.git' && !dependencies.has(folder);
  };

  for (let named = paths; named.length > 0; ) {
    const imported: string[] = [];
    for (const path of named) seen.delete(relative(base, path) in files ? '' : path); // It may have passed for data.
    for (const [path, { size }] of filesUnder(named, seen, enter)) {
      const name = basename(path);
      if (DATA.test(name) && !DECIDES_WHAT_RUNS.test(name) && !named.includes(path)) continue;
      const { imports = [], ...state } = readFile(path, size) ?? { digest: '' };
      files[relative(base, path)] = state;
      imported.push(...imports.flatMap(modulesAt));
    }
    named = [...new Set(imported)].filter((path) => !(relative(base, path) in files));
  }

  const revisions = [...filesUnder([...dependencies], new Set(), (folder) => basename(folder) !== '.git')].map(
    ([path, { size, ctimeMs }]) => `${path} ${size} ${ctimeMs}`,
  );
  if (revisions.length > 0) files['Its dependencies'] = { digest: hash('sha256', revisions.join('\n')) };
  return files;
}

/** TypeScript is imported under the ending of the JavaScript that it would become. */
function modulesAt(target: string): string[] {
  const candidates = [...MODULE_ENDINGS.map((ending) => target + ending), target.replace(/js$/, 'ts')];
  return candidates.filter((path) => revisionOf(path) && statSync(path).isFile());
}
