import { accessSync, constants, statfsSync } from 'node:fs';
import { diskFaultIn, diskProblem } from '../../shared/disk-problem.ts';
import { messageOf, type Problem } from '../../shared/problem.ts';

/** A disk can refuse a write before its very last block is taken. */
const MIN_FREE_BYTES = 64 * 1024;

/** Why nothing can be saved in the folder, where that can be told without trying. */
export function diskTrouble(folder: string): Problem | undefined {
  try {
    accessSync(folder, constants.W_OK);
    const { bsize, blocks, bfree, bavail, files, ffree } = statfsSync(folder);
    const free = (process.getuid?.() === 0 ? bfree : bavail) * bsize;
    // A file system that keeps no count says that it has none at all.
    const isFull = (blocks > 0 && free < MIN_FREE_BYTES) || (files > 0 && ffree === 0);
    return isFull ? diskProblem('full', folder) : undefined;
  } catch (error) {
    const fault = diskFaultIn(messageOf(error));
    return fault && diskProblem(fault, folder);
  }
}
