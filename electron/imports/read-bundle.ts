import { stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { type Bundle, MANIFEST } from './bundle.ts';
import { isZip, openArchive } from './readers/archive.ts';
import { finish, printable } from './readers/finish.ts';
import { openFolder, readFileWithin, refuseUnreadable } from './readers/folder.ts';
import { LIMITS, requireSize, unknownKind } from './readers/limits.ts';
import { type LoneFile, readLoneFile } from './readers/lone-file.ts';
import { isPiFolder, readPiFolder } from './readers/pi-folder.ts';
import { readExport } from './readers/pier.ts';
import { type Knowledge, type Reading, validName } from './readers/reading.ts';
import { Tree } from './readers/tree.ts';

/** A file or folder on this machine, or bytes that were pasted, piped or downloaded. */
export type BundleSource = { path: string } | { bytes: Buffer; name?: string };

const PROJECT_SERVER_FILES = ['.mcp.json', '.vscode/mcp.json', '.cursor/mcp.json'];
/** What may lie beside a bundle in the folder that wraps it. */
const PAPERWORK = /^(\.|readme|licen[cs]e)|\.txt$/i;
/** Such a file's or folder's name says nothing about what is in it. */
const COMMON_NAME = /^(models|mcp|settings|pi|agent|config|download)?(-\d+)?$/i;

/** Looks through the folders that only wrap a bundle, and no others. */
async function readTree(reading: Reading, tree: Tree, depth = 0): Promise<void> {
  const items = await tree.list();
  if (items.has(MANIFEST)) return readExport(reading, tree);
  if ((await tree.kindOf('.pi')) === 'folder') {
    if (items.has('AGENTS.md'))
      reading.bundle.notes.push('The AGENTS.md beside .pi stays with its project, where pi reads it.');
    const inner = tree.within('.pi');
    // The one in the home folder holds the agent dir.
    const holdsAgentDir = !(await isPiFolder(inner)) && (await inner.kindOf('agent')) === 'folder';
    return readPiFolder(reading, holdsAgentDir ? inner.within('agent') : inner);
  }
  if (await isPiFolder(tree)) return readPiFolder(reading, tree);

  const [only = '', other] = [...items.keys()].filter((name) => !PAPERWORK.test(name));
  for (const path of [...PROJECT_SERVER_FILES, ...(other ? [] : [only])]) {
    const file = await tree.file(path);
    if (file) return readLoneFile(reading, { name: path, bytes: file.bytes });
  }
  if (items.get('agent') === 'folder' && (await isPiFolder(tree.within('agent'))))
    return readPiFolder(reading, tree.within('agent'));
  if ((await tree.kindOf(only)) !== 'folder' || other || depth >= LIMITS.folderDepth)
    throw unknownKind(reading.bundle.notes);
  return readTree(reading, tree.within(only), depth + 1);
}

async function readFile(reading: Reading, file: LoneFile): Promise<void> {
  requireSize(file.name, file.bytes.length, LIMITS.archiveBytes);
  if (!isZip(file.bytes)) return readLoneFile(reading, file);
  return readTree(reading, new Tree(await openArchive(file.bytes), reading.bundle.notes));
}

async function readSource(reading: Reading, source: BundleSource): Promise<void> {
  if ('bytes' in source) return readFile(reading, { name: source.name ?? 'The content', bytes: source.bytes });
  const path = resolve(source.path);
  if ((await stat(path).catch(refuseUnreadable(path))).isDirectory())
    return readTree(reading, new Tree(openFolder(path), reading.bundle.notes));
  const { bytes } = await readFileWithin(path, LIMITS.archiveBytes);
  return readFile(reading, { name: basename(path), bytes, folder: dirname(path) });
}

/** For a bundle that does not name itself: after its file, its project, or what it brings. */
function nameOf(source: BundleSource, { gateways, profile }: Bundle): string {
  const path = 'path' in source ? resolve(source.path).replace(/[\\/]\.pi$/, '') : (source.name ?? '');
  const name = validName(basename(path).replace(/\.(jsonc?|zip|txt)$/i, ''), '');
  return COMMON_NAME.test(name) ? validName(Object.keys(gateways)[0] ?? profile.mcp?.[0]?.name, 'imported') : name;
}

/**
 * Runs nothing, stores nothing and expands no reference. The content decides the kind. The app has the second argument
 * as `gatewayDesk.catalogue` and `gateways.checker`.
 */
export async function readBundle(source: BundleSource, { catalogue, checker }: Knowledge): Promise<Bundle> {
  const lists = { files: [], namedTexts: [], wanted: [], superseded: [], original: [], notes: [] };
  const bundle: Bundle = { kind: 'pi-folder', name: '', gateways: {}, profile: {}, ...lists };
  try {
    await readSource({ bundle, catalogue, checker }, source);
    return finish({ ...bundle, name: bundle.name || nameOf(source, bundle) });
  } catch (error) {
    if (!(error instanceof PierError)) throw error;
    const { place: _place, ...problem } = error.problem;
    throw new PierError({ ...problem, message: printable(problem.message) });
  }
}
