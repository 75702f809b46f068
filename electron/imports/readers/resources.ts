import { posix } from 'node:path';
import { hasKeyInQuery } from '../../../shared/credentials.ts';
import { type Fields, isFields } from '../../../shared/fields.ts';
import { isRemotePackage } from '../../../shared/packages.ts';
import { HOLDS_KEYS } from '../../secrets/credential-places.ts';
import { type Bundle, type BundleFile, RESOURCE_LISTS } from '../bundle.ts';
import { LIMITS, requireCount } from './limits.ts';
import { setField } from './reading.ts';
import type { Tree } from './tree.ts';

/** What holds keys or conversations, and what would take the place of a profile's own files. */
const NO_RESOURCE =
  /^(agent|sessions|gateways|profile\.toml|(APPEND_)?SYSTEM\.md|(settings|models(-store)?|\.?mcp|trust|erebine|pier-bundle|launch|deployed|verified)\.json)[. ]*(\/|$)/iu;
const SCRIPT = /\.[jt]s$/;
const ENTRY_FILES = ['index.ts', 'index.js', 'package.json'];

/** Only `*` is special. Unlike a regular expression, it takes linear time whatever the pattern. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  let from = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const at = from < 0 ? -1 : text.indexOf(part, from);
    from = at < 0 ? -1 : at + part.length;
  }
  return from >= 0 && text.slice(from).endsWith(last);
}

const normalize = (path: string): string => posix.normalize(path.replaceAll('\\', '/')).replace(/\/$/, '');

/** Takes the files at a path into the bundle, and tells whether there were any. */
export async function keepFiles(
  bundle: Bundle,
  tree: Tree,
  path: string,
  isExcluded = (_path: string): boolean => false,
): Promise<boolean> {
  const paths = await tree.walk(path, (inner) => {
    const parts = inner.split('/');
    const isPackages = parts.includes('node_modules');
    if (isPackages) bundle.notes.push(`${inner} is left out, so code that needs those packages will not load.`);
    const holdsKeys = HOLDS_KEYS.test(parts.at(-1) ?? '');
    if (holdsKeys) bundle.notes.push(`${inner} is left out, since such a file holds keys.`);
    return isPackages || holdsKeys || parts.includes('.git') || NO_RESOURCE.test(inner) || isExcluded(inner);
  });
  for (const inner of paths) tree.kept.set(inner, (await tree.file(inner)) as BundleFile);
  return paths.length > 0;
}

/** As pi finds them: scripts, and folders with an entry file. */
async function extensionsAt(tree: Tree, path: string): Promise<string[]> {
  const isExtension = (inner: string): boolean =>
    tree.kept.has(inner) ? SCRIPT.test(inner) : ENTRY_FILES.some((name) => tree.kept.has(`${inner}/${name}`));
  if (tree.kept.has(path) || (path !== 'extensions' && isExtension(path))) return [path];
  return [...(await tree.list(path)).keys()].map((name) => `${path}/${name}`).filter(isExtension);
}

interface Request {
  file: string;
  list: string;
  written: string[];
  isExcluded?(path: string): boolean;
}

/** Of the entries of a resource list, the packages to fetch and the paths that the bundle holds, whose files it gains. */
export async function carryResources(bundle: Bundle, tree: Tree | undefined, request: Request): Promise<string[]> {
  const { file, list, written, isExcluded = () => false } = request;
  requireCount(list, written.length, LIMITS.values);
  const carried = new Set<string>();
  for (const entry of written) {
    const path = normalize(entry);
    if (carried.has(path)) continue;
    if (list === 'packages' && isRemotePackage(entry)) {
      const holdsKey = /https?:\/\/[^/]*@|:\/\/[^/:]*:[^/]*@/.test(entry) || hasKeyInQuery(entry);
      if (holdsKey) bundle.notes.push(`${file}: a package is left out, because its address holds a key.`);
      else carried.add(entry);
    } else if (tree && (await keepFiles(bundle, tree, path, isExcluded))) carried.add(path);
    else if (!isExcluded(path))
      bundle.notes.push(`${file}: “${list}” comes without ${entry}, which is not among the bundle’s resources.`);
  }
  return [...carried];
}

function sourcesOf({ notes }: Bundle, file: string, list: string, written: unknown): string[] {
  return [written ?? []].flat().flatMap((entry, index) => {
    const { source, ...filters } = isFields(entry) ? entry : { source: entry };
    if (typeof source !== 'string') notes.push(`${file}: “${list}[${index}]” names nothing, so it is left out.`);
    else if (Object.keys(filters).length > 0)
      notes.push(`${file}: ${source} comes whole, without its filter for ${Object.keys(filters).join(' and ')}.`);
    return typeof source === 'string' ? [source.trim()] : [];
  });
}

/** What lies in pi's usual folders, and what its settings add or exclude. */
export async function readResources(
  bundle: Bundle,
  tree: Tree | undefined,
  file: string,
  settings: Fields,
): Promise<void> {
  for (const list of RESOURCE_LISTS) {
    const sources = sourcesOf(bundle, file, list, settings[list]);
    const isExclusion = (entry: string): boolean => /^[!-]/.test(entry);
    const exclusions = sources.filter(isExclusion).map((entry) => normalize(entry.slice(1)));
    requireCount('exclusions', exclusions.length, LIMITS.patterns);
    const isExcluded = (path: string): boolean =>
      exclusions.some((pattern) => matchesPattern(pattern, path) || matchesPattern(pattern, posix.basename(path)));

    const hasUsual = tree && list !== 'packages' && (await keepFiles(bundle, tree, list, isExcluded));
    const written = sources.filter((entry) => !isExclusion(entry)).map((entry) => entry.replace(/^\+/, ''));
    let paths = [
      ...(hasUsual ? [list] : []),
      ...(await carryResources(bundle, tree, { file, list, written, isExcluded })),
    ];
    if (tree && list === 'extensions')
      paths = (await Promise.all(paths.map((path) => extensionsAt(tree, path)))).flat();
    if (paths.length > 0) setField(bundle, list, [...new Set(paths)], `${file}: “${list}”`);
  }
}
