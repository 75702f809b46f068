import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mustRun } from '../run.ts';
import { whenChanged } from './stamp.ts';

/** Installs, once and with no scripts, a package that is no dependency of Pier's. */
export async function installApart(cwd: string, name: string, version: string): Promise<void> {
  const manifest = JSON.stringify({ private: true, dependencies: { [name]: version } });
  await whenChanged(join(cwd, '.stamp'), manifest, () => {
    console.error(`Installing ${name} ${version}.`);
    rmSync(cwd, { recursive: true, force: true });
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, 'package.json'), manifest);
    // `npm test` names the checkout as the prefix in the environment, which would outrank the working folder.
    mustRun('npm install --prefix . --ignore-scripts --no-audit --no-fund', [], { cwd, shell: true });
  });
}
