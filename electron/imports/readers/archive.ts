import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import type { Entry } from 'yauzl';
import { PierError } from '../../../shared/problem.ts';
import { LIMITS, refusal, requireCount, requireSize } from './limits.ts';
import { type ItemKind, PathChecker, type Storage } from './tree.ts';

const UNIX_KINDS: Record<number, ItemKind> = { 0: 'file', 8: 'file', 4: 'folder', 10: 'link' };
const UTF8_FLAG = 0x800;

export const isZip = (bytes: Buffer): boolean => /^504b(0304|0506|0708)/.test(bytes.toString('hex', 0, 4));

const damaged = (): PierError => refusal('The archive is cut short or damaged.', 'Download it again.');

function refuseAsDamaged(error: unknown): never {
  throw error instanceof PierError ? error : damaged();
}

const modeOf = (entry: Entry): number => entry.externalFileAttributes >>> 16;

async function open(bytes: Buffer): Promise<Storage> {
  const yauzl = await import('yauzl');
  const zip = await yauzl.fromBufferPromise(bytes, { decodeStrings: false });
  requireCount('files', zip.entryCount, LIMITS.files);

  const paths = new PathChecker();
  const folders = new Map<string, Map<string, ItemKind>>();
  const files = new Map<string, Entry>();
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    // macOS writes names in UTF-8 without saying so.
    const flags = isUtf8(entry.fileNameRaw) ? UTF8_FLAG : 0;
    const written = yauzl.getFileNameLowLevel(flags, entry.fileNameRaw, entry.extraFields, false);
    const path = written.replace(/^(\.\/)+/, '').replace(/(?<=.)\/$/, '');
    if (path === '') continue;
    const unixKind = UNIX_KINDS[modeOf(entry) >>> 12] ?? 'special';
    const kind = unixKind === 'file' && written.endsWith('/') ? 'folder' : unixKind;
    paths.add(path, kind);
    if (entry.isEncrypted())
      throw refusal('The archive is encrypted.', 'Unpack it with its password, and import the folder.');
    if (!entry.canDecodeFileData())
      throw refusal('The archive is compressed in a way that Pier cannot read.', 'Unpack it, and import the folder.');
    // yauzl stops at the size that an entry declares, so these hold for one that lies.
    unpacked += entry.uncompressedSize;
    requireSize(`Unpacked, “${path}”`, entry.uncompressedSize, LIMITS.fileBytes);
    requireSize('Unpacked, the archive', unpacked, LIMITS.unpackedBytes);

    if (kind === 'file') files.set(path, entry);
    path.split('/').forEach((name, index, parts) => {
      const parent = parts.slice(0, index).join('/');
      folders.getOrInsert(parent, new Map()).set(name, index < parts.length - 1 ? 'folder' : kind);
    });
  }

  return {
    list: async (folder) => folders.get(folder) ?? new Map(),
    async read(path): ReturnType<Storage['read']> {
      const entry = files.get(path) as Entry;
      const content = await zip.openReadStreamPromise(entry).then(buffer).catch(refuseAsDamaged);
      if (crc32(content) !== entry.crc32) throw damaged();
      return { bytes: content, ...(modeOf(entry) & 0o100 ? { isExecutable: true } : {}) };
    },
  };
}

/** Judges the whole archive by its directory, before anything is unpacked. */
export function openArchive(bytes: Buffer): Promise<Storage> {
  return open(bytes).catch(refuseAsDamaged);
}
