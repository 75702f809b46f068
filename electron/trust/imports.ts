import { existsSync, realpathSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { ParsedFiles, readText } from '../home/files.ts';
import { tryParseObject } from '../platform/json.ts';
import { revisionOf, withAncestors } from '../platform/paths.ts';

const IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?["'`]([^"'`\n]+)["'`]/g;
const SOURCED = /^[ \t]*(?:source|source_env|\.) +["']?([\w./-]+)/gm;
const MODULE_ENDINGS = ['', '.ts', '.js', '.mjs', '.cjs', '.mts', '.cts', '.tsx', '.jsx', '/index.ts', '/index.js'];
const PACKAGE_NAME = /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/;
/** pi gives an extension its own copy of these, whatever is installed. */
const FROM_PI = /^(@(earendil-works|mariozechner)\/pi-(coding-agent|agent-core|ai|tui)|(@sinclair\/)?typebox)$/;
const DEPENDENCY_FIELDS = ['dependencies', 'optionalDependencies', 'peerDependencies'] as const;

/** What a module imports, and what a shell script sources. */
export function specifiersIn(text: string): string[] {
  const sourced = [...text.matchAll(SOURCED)].map(([, path = '']) => (isAbsolute(path) ? path : `./${path}`));
  return [...new Set([...[...text.matchAll(IMPORT)].map(([, specifier = '']) => specifier), ...sourced])];
}

/** TypeScript is imported under the ending of the JavaScript that it would become. */
export function spellingsOfModule(target: string): string[] {
  return [...MODULE_ENDINGS.map((ending) => target + ending), target.replace(/js(x?)$/, 'ts$1')];
}

export function modulesAt(target: string): string[] {
  return spellingsOfModule(target).filter((path) => revisionOf(path) && statSync(path).isFile());
}

function packageFor(specifier: string, folder: string): string[] {
  const [name] = PACKAGE_NAME.exec(specifier) ?? [];
  if (!name || isBuiltin(specifier) || FROM_PI.test(name)) return [];
  const found = withAncestors(folder)
    .filter((ancestor) => existsSync(join(ancestor, 'node_modules')))
    .map((ancestor) => join(ancestor, 'node_modules', name))
    .find((path) => existsSync(path) || modulesAt(path).length > 0);
  return found ? [...modulesAt(found), found].filter(existsSync).map((path) => realpathSync.native(path)) : [];
}

/** The files and installed packages that a file's specifiers lead to. A linked file imports from where it really is. */
export function resolveImports(file: string, specifiers: string[]): { files: string[]; packages: string[] } {
  const folders = specifiers.length > 0 ? [...new Set([dirname(file), dirname(realpathSync.native(file))])] : [];
  const paths = specifiers.filter((specifier) => specifier.startsWith('.') || isAbsolute(specifier));
  return {
    files: folders.flatMap((folder) => paths.flatMap((path) => modulesAt(resolve(folder, path)))),
    packages: folders.flatMap((folder) => specifiers.flatMap((specifier) => packageFor(specifier, folder))),
  };
}

const needsByManifest = new ParsedFiles<string[]>();

/** The packages and all that they depend on. The rest of a project's node_modules does not run, and is far larger. */
export function* withDependencies(packages: Iterable<string>): Generator<string> {
  const all = new Set(packages);
  for (const folder of all) {
    const path = join(folder, 'package.json');
    const needs = needsByManifest.read(path, () => {
      const manifest: Partial<Record<(typeof DEPENDENCY_FIELDS)[number], object>> =
        tryParseObject(readText(path) ?? '') ?? {};
      return DEPENDENCY_FIELDS.flatMap((field) => Object.keys(manifest[field] ?? {}));
    });
    for (const found of (needs ?? []).flatMap((name) => packageFor(name, folder))) all.add(found);
    yield folder;
  }
}
