import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withAncestors } from '../../electron/platform/paths.ts';
import { root } from '../paths.ts';
import { PLATFORM } from './libraries.ts';
import { standardTerms } from './standard-terms.ts';

export const LICENCES_FILE = 'THIRD-PARTY-LICENSES.txt';

const IMPORT = /(?:\bfrom |\bimport ?\(?)['"]((?:@[\w.-]+\/)?\w[\w.-]*)[/'"]/g;

/** Shipped as files, whether or not the source imports them. */
const COPIED = ['@earendil-works/pi-coding-agent', 'keytar', `@vscode/ripgrep-${PLATFORM}`];

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  dependencies?: Record<string, string>;
}

function importedNames(): string[] {
  return ['electron', 'renderer', 'shared']
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
    .filter(({ name }) => /\.(tsx?|css)$/.test(name))
    .flatMap(({ parentPath, name }) => [...readFileSync(join(parentPath, name), 'utf8').matchAll(IMPORT)])
    .flatMap(([, name = 'electron']) => (name === 'electron' ? [] : [name])); // Electron brings its own notices.
}

/** By folder, with all that they depend on. That is more than a bundle keeps, and never less. */
function findPackages(names: string[], from: string, found: Map<string, Manifest>): Map<string, Manifest> {
  for (const name of names) {
    const folder = withAncestors(from)
      .map((ancestor) => join(ancestor, 'node_modules', name))
      .find((candidate) => existsSync(join(candidate, 'package.json')));
    if (!folder || found.has(folder)) continue;
    const manifest: Manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    found.set(folder, manifest);
    findPackages(Object.keys(manifest.dependencies ?? {}), folder, found);
  }
  return found;
}

function noticeOf(folder: string, { name, version, license = 'see below', author }: Manifest): string {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), 'utf8').trim());
  if (texts.length === 0) {
    const holder = (typeof author === 'string' ? author : author?.name) ?? `the authors of ${name}`;
    texts.push(`Copyright (c) ${holder}`, standardTerms(name, license));
  }
  return [`==== ${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Bundling drops the notices that the libraries' licences require. */
export function writeLicences(dist: string): void {
  const packages = findPackages([...COPIED, ...importedNames()], root, new Map());
  const notices = new Set([...packages].map(([folder, manifest]) => noticeOf(folder, manifest)));
  writeFileSync(join(dist, LICENCES_FILE), `${[...notices].sort().join('\n\n')}\n`);
}
