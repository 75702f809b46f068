import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const mount = (...args: string[]) => execFileSync('mount', args);

function tryMounting() {
  const folder = mkdtempSync(join(tmpdir(), 'pier-test-'));
  const isMounted = spawnSync('mount', ['-t', 'tmpfs', 'tmpfs', folder]).status === 0;
  if (isMounted) execFileSync('umount', [folder]);
  rmdirSync(folder);
  return isMounted;
}

export const canMount = process.platform === 'linux' && tryMounting();
export const NEEDS_MOUNT = 'needs the right to mount a tmpfs';

/** A real, small file system at a folder. */
export class ScratchDisk {
  readonly path: string;
  #isReadOnly = false;

  constructor(path: string) {
    this.path = path;
    mount('-t', 'tmpfs', '-o', 'size=48m,mode=700', 'tmpfs', path);
  }

  /** Leaves this much room. */
  fill(kilobytes = 0) {
    rmSync(this.#ballast, { force: true });
    const { bavail, bsize } = statfsSync(this.path);
    try {
      writeFileSync(this.#ballast, Buffer.alloc(bavail * bsize - kilobytes * 1024));
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error; // The app took some meanwhile.
    }
  }

  /** By a second mount on top, since the first cannot change while files are open for writing. */
  makeReadOnly() {
    mount('--bind', '-o', 'ro', this.path, this.path);
    this.#isReadOnly = true;
  }

  /** Writable, and with room. */
  mend() {
    if (this.#isReadOnly) execFileSync('umount', ['--lazy', this.path]);
    this.#isReadOnly = false;
    rmSync(this.#ballast, { force: true });
  }

  remove() {
    this.mend();
    execFileSync('umount', ['--lazy', this.path]);
  }

  get #ballast() {
    return join(this.path, 'ballast');
  }
}
