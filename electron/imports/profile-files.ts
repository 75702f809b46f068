import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { breathe } from '../platform/breathe.ts';
import { RESOURCE_LISTS } from './bundle.ts';
import { digestOf } from './pieces.ts';
import type { Share } from './records.ts';
import type { SettledCode } from './settle-code.ts';
import type { Write } from './transaction.ts';

const isResource = (path: string): boolean => RESOURCE_LISTS.some((folder) => path.startsWith(`${folder}/`));

/** Apart from the user's own files, and from those by which Pier runs the profile. */
export function folderFor(bundle: string, profileFolder: string, paths: string[]): string {
  return !existsSync(profileFolder) && paths.every(isResource) ? '' : `bundles/${bundle}/`;
}

export interface MergedFiles {
  writes: Write[];
  digests: Share['files'];
  /** Those that differ from the bundle's, by path in the bundle. */
  edited: Set<string>;
  notes: string[];
}

/** A file that the user has edited or removed stays so. */
export async function mergeFiles(
  profileFolder: string,
  share: Share,
  { files, frozen }: Pick<SettledCode, 'files' | 'frozen'>,
): Promise<MergedFiles> {
  const merged: MergedFiles = { writes: [], digests: {}, edited: new Set(), notes: [] };
  const known = new Map(Object.entries(share.files));
  for (const name of new Set([...known.keys(), ...files.keys()])) {
    await breathe();
    const path = join(profileFolder, share.folder, name);
    if (!share.folder && !isResource(name)) {
      merged.notes.push(`${name} is in none of the folders ${RESOURCE_LISTS.join(', ')}, so it is left out.`);
      continue;
    }
    const [base, file] = [known.get(name), files.get(name)];
    const theirs = file ? digestOf(file.bytes) : frozen.has(name) ? base : undefined;
    const ours = existsSync(path) ? await readFile(path).then(digestOf, () => 'unreadable') : undefined;
    if (theirs) merged.digests[name] = theirs;
    if (ours === theirs) continue;
    if (ours === base) merged.writes.push({ path, content: file?.bytes, isExecutable: file?.isExecutable });
    else {
      merged.edited.add(name);
      if (ours && theirs !== base) merged.notes.push(`Your own version of ${name} stays.`);
    }
  }
  return merged;
}
