import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Bundle } from './bundle.ts';
import { isZip, openArchive } from './readers/archive.ts';
import { decodeText, parseJson } from './readers/documents.ts';
import { DESCRIPTOR, isDescriptor, readDescriptor } from './readers/erebine.ts';
import { openFolder, readFileWithin, refuseUnreadable } from './readers/folder.ts';
import { LIMITS, refusal, requireSize } from './readers/limits.ts';
import { addGateways, providersIn } from './readers/models.ts';
import { isPiFolder, readPiFolder } from './readers/pi-folder.ts';
import { type Knowledge, type Reading, validName } from './readers/reading.ts';
import { readSettings } from './readers/settings.ts';
import { Tree } from './readers/tree.ts';

/** A file or folder on this machine, or bytes that were pasted, piped or downloaded. */
export type BundleSource = { path: string } | { bytes: Buffer; name?: string };

const unknownKind = (): Error =>
  refusal('Pier finds nothing in it to import.', 'Choose a bundle, a .pi folder or a models.json.');

async function readTree(reading: Reading, tree: Tree, depth = 0): Promise<void> {
  if ((await tree.kindOf('.pi')) === 'folder') return readTree(reading, tree.within('.pi'), depth + 1);
  if (await isPiFolder(tree)) return readPiFolder(reading, tree);
  const [folder, other] = [...(await tree.list())].filter(([, kind]) => kind === 'folder');
  if (!folder || other || depth > 3) throw unknownKind();
  return readTree(reading, tree.within(folder[0]), depth + 1);
}

async function readBytes(reading: Reading, name: string, bytes: Buffer): Promise<void> {
  requireSize(name, bytes.length, LIMITS.archiveBytes);
  if (isZip(bytes)) return readTree(reading, new Tree(await openArchive(bytes)));
  const document = parseJson(name, decodeText(name, bytes));
  const providers = providersIn(document);
  if (isDescriptor(document)) {
    readDescriptor(reading, name, document);
    reading.bundle.original.push({ path: DESCRIPTOR, bytes });
  } else if (providers) addGateways(reading, name, providers);
  else throw unknownKind();
  readSettings(reading, name, {});
}

/**
 * Runs nothing, stores nothing and expands no reference. The content decides the kind. The app has the second argument
 * as `gatewayDesk.catalogue` and `gateways.checker`.
 */
export async function readBundle(source: BundleSource, { catalogue, checker }: Knowledge): Promise<Bundle> {
  const name = 'path' in source ? basename(source.path) : (source.name ?? 'The text');
  const lists = { files: [], wanted: [], superseded: [], original: [], notes: [] };
  const bundle: Bundle = { kind: 'models', name: validName(name, 'imported'), gateways: {}, profile: {}, ...lists };
  const reading = { bundle, catalogue, checker };
  if ('bytes' in source) await readBytes(reading, name, source.bytes);
  else if ((await stat(source.path).catch(refuseUnreadable(source.path))).isDirectory())
    await readTree(reading, new Tree(openFolder(source.path)));
  else await readBytes(reading, name, (await readFileWithin(source.path, LIMITS.archiveBytes)).bytes);
  return bundle;
}
