import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolchain } from '../paths.ts';
import { mustRun } from '../run.ts';
import { whenChanged } from './stamp.ts';

/** The versions that tests run besides the built-in one. */
export const OLD_PIS = ['1.0.3', '0.84.0'];

export function oldPiPrefix(version: string): string {
  return join(toolchain, 'pi', version);
}

export async function installOldPis(): Promise<void> {
  for (const version of OLD_PIS) {
    const cwd = oldPiPrefix(version);
    const manifest = JSON.stringify({ private: true, dependencies: { '@earendil-works/pi-coding-agent': version } });
    await whenChanged(join(cwd, '.stamp'), manifest, () => {
      console.error(`Installing pi ${version} for the tests.`);
      rmSync(cwd, { recursive: true, force: true });
      mkdirSync(cwd, { recursive: true });
      writeFileSync(join(cwd, 'package.json'), manifest);
      // `npm test` names the checkout as the prefix in the environment, which would outrank the working folder.
      mustRun('npm install --prefix . --ignore-scripts --no-audit --no-fund', [], { cwd, shell: true });
    });
  }
}
