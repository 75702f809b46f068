import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { toolchain } from '../paths.ts';
import { succeeds } from '../run.ts';

/** pi's `find` tool downloads `fd` from GitHub at first use. Where GitHub is out of reach, conda-forge has it. */
export function installFd(): void {
  const prefix = join(toolchain, 'fd');
  if (existsSync(join(prefix, 'bin', 'fd'))) return;
  if (
    !succeeds('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', 'fd-find'])
  ) {
    console.error("fd could not be installed, so pi's find tool will need one on the PATH.");
  }
}
