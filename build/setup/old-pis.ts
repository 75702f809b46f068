import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { toolchain } from '../paths.ts';
import { installPackage } from '../run.ts';
import { whenChanged } from './stamp.ts';

const PI_PACKAGE = '@earendil-works/pi-coding-agent';

/** The versions that tests run besides the built-in one. */
export const OLD_PIS = ['1.0.3', '0.84.0'];

export function oldPiPrefix(version: string): string {
  return join(toolchain, 'pi', version);
}

export async function installOldPis(): Promise<void> {
  for (const version of OLD_PIS) {
    const cwd = oldPiPrefix(version);
    const manifest = JSON.stringify({ private: true, dependencies: { [PI_PACKAGE]: version } });
    await whenChanged(join(cwd, '.stamp'), manifest, () => {
      console.error(`Installing pi ${version} for the tests.`);
      rmSync(cwd, { recursive: true, force: true });
      installPackage(cwd, PI_PACKAGE, version);
    });
  }
}
