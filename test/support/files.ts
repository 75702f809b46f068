import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The files under a folder that hold the text, in UTF-8 or in the UTF-16 that Chromium stores. */
export function filesHolding(folder: string, text: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) =>
      ['utf8', 'utf16le'].some((encoding) => readIfThere(path).includes(Buffer.from(text, encoding as BufferEncoding))),
    );
}

export function readIfThere(path: string) {
  try {
    return readFileSync(path);
  } catch (error) {
    if (error.code !== 'ENOENT' && error.code !== 'ESRCH') throw error;
    return Buffer.alloc(0);
  }
}

/** A zombie has ended. */
export function isRunning(pid: number) {
  if (process.platform === 'linux') return /\) [^Z]/.test(String(readIfThere(`/proc/${pid}/stat`)));
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function editFile(path: string, edit: (text: string) => string) {
  writeFileSync(path, edit(readFileSync(path, 'utf8')));
}

export function editJson(path: string, fields: object) {
  editFile(path, (text) => JSON.stringify({ ...JSON.parse(text), ...fields }));
}
