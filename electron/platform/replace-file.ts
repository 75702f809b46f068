import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { chmod, realpath, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { move, moveSync } from './move.ts';

// write-file-atomic would put a file in place that a full disk cut short, and its leftovers look like anyone's files.

const PREFIX = '.pier-saving-';
const OWN_PREFIX = `${PREFIX}${process.pid}-`;

/** Pieces are written one at a time, so that long content is never whole in memory. */
export type Content = string | Buffer | Generator<string>;

/** By path, the last write that was asked for. */
const writes = new Map<string, Promise<void>>();

/** Hidden, so that no listing takes it for the file itself. */
function neighbourOf(path: string): string {
  return join(dirname(path), OWN_PREFIX + randomUUID());
}

/** Whether a file of this name is one that another process never got to put in place. */
export function isHalfWritten(name: string): boolean {
  return name.startsWith(PREFIX) && !name.startsWith(OWN_PREFIX);
}

async function replace(path: string, content: Content, mode: number): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const neighbour = neighbourOf(target);
  try {
    await writeFile(neighbour, content, { mode, flush: true });
    await chmod(neighbour, mode); // The umask may have taken some of it away.
    await move(neighbour, target);
  } catch (error) {
    await rm(neighbour, { force: true });
    throw error;
  }
}

/** The file holds the old content or the new, whatever happens. A link is followed, and writes keep their order. */
export function replaceFile(path: string, content: Content, mode: number): Promise<void> {
  const start = (): Promise<void> => replace(path, content, mode);
  const write = (writes.get(path)?.then(start, start) ?? start()).finally(() => {
    if (writes.get(path) === write) writes.delete(path);
  });
  writes.set(path, write);
  return write;
}

/** It does not wait for the disk, which would stall the windows. */
export function replaceFileSync(path: string, content: string, mode: number): void {
  const target = existsSync(path) ? realpathSync.native(path) : path;
  const neighbour = neighbourOf(target);
  try {
    writeFileSync(neighbour, content, { mode });
    chmodSync(neighbour, mode);
    moveSync(neighbour, target);
  } catch (error) {
    rmSync(neighbour, { force: true });
    throw error;
  }
}
