import { lstatSync, readdirSync } from 'node:fs';
import { mkdir, mkdtemp, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, PierError } from '../../shared/problem.ts';
import type { BundleFile } from '../imports/bundle.ts';
import { move } from '../platform/move.ts';

/** Makes a folder that only the user can open, whole or not at all, where there is nothing or an empty one. */
export async function writePrivateFolder(path: string, files: BundleFile[]): Promise<void> {
  const present = lstatSync(path, { throwIfNoEntry: false });
  if (present && (!present.isDirectory() || readdirSync(path).length > 0)) {
    const message = `${path} is there already, and Pier writes keys over nothing.`;
    throw new PierError({ code: 'conflict', message, hint: 'Choose a new name, or an empty folder.' });
  }
  let staged: string | undefined;
  try {
    staged = await mkdtemp(join(dirname(path), '.pier-export-'));
    for (const file of files) {
      const target = join(staged, file.path);
      await mkdir(dirname(target), { recursive: true, mode: 0o700 });
      await writeFile(target, file.bytes, { mode: file.isExecutable ? 0o700 : 0o600 });
    }
    if (present) await rmdir(path); // Fails if something has arrived meanwhile.
    await move(staged, path);
  } catch (error) {
    if (staged) await rm(staged, { recursive: true, force: true });
    const message = `${path} could not be written: ${messageOf(error)}.`;
    throw new PierError({ code: 'invalid', message, hint: 'Choose a folder that you may write to.' });
  }
}
