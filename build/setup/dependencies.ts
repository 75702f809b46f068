import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../paths.ts';
import { mustRun } from '../run.ts';
import { whenChanged } from './stamp.ts';

export function installDependencies(): Promise<void> {
  const lockfile = readFileSync(join(root, 'package-lock.json'), 'utf8');
  return whenChanged(join(root, 'node_modules', '.pier-stamp'), lockfile, () => {
    console.error('Installing dependencies.');
    // Every native module here ships its binaries inside its package, so no install script needs to run.
    mustRun('npm ci --include=dev --ignore-scripts --no-audit --no-fund', [], { shell: true });
  });
}
