import { constants, type Dirent } from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { PierError } from '../../../shared/problem.ts';
import type { BundleFile } from '../bundle.ts';
import { LIMITS, requireSize } from './limits.ts';
import { type ItemKind, refuseOddKind, type Storage } from './tree.ts';

export function refuseUnreadable(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    if (error instanceof PierError) throw error;
    throw new PierError(
      error.code === 'ENOENT' || error.code === 'ENOTDIR'
        ? { code: 'not_found', message: `There is no file or folder “${path}”.`, hint: 'Check the path.' }
        : { code: 'invalid', message: `“${path}” cannot be read (${error.code}).`, hint: 'Check its permissions.' },
    );
  };
}

export async function readFileWithin(path: string, limit: number): Promise<Omit<BundleFile, 'path'>> {
  // Opening a named pipe would otherwise wait for a writer.
  const handle = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(refuseUnreadable(path));
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) refuseOddKind(path, 'special');
    requireSize(basename(path), stats.size, limit);
    return { bytes: await handle.readFile(), ...(stats.mode & 0o100 ? { isExecutable: true } : {}) };
  } finally {
    await handle.close();
  }
}

function kindOf(item: Dirent): ItemKind {
  if (item.isSymbolicLink()) return 'link';
  if (item.isDirectory()) return 'folder';
  return item.isFile() ? 'file' : 'special';
}

export function openFolder(top: string): Storage {
  return {
    async list(folder): ReturnType<Storage['list']> {
      const path = join(top, folder);
      const items = await readdir(path, { withFileTypes: true }).catch(refuseUnreadable(path));
      return new Map(items.map((item) => [item.name, kindOf(item)]));
    },
    read: (path) => readFileWithin(join(top, path), LIMITS.fileBytes),
  };
}
