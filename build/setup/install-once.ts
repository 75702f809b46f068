import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { installPackage } from '../run.ts';
import { whenChanged } from './stamp.ts';

/** For a package that only the tests or the benchmark need, in a folder of its own. */
export async function installOnce(folder: string, name: string, version: string): Promise<void> {
  await whenChanged(
    join(folder, '.stamp'),
    JSON.stringify({ private: true, dependencies: { [name]: version } }),
    () => {
      console.error(`Installing ${name} ${version}.`);
      rmSync(folder, { recursive: true, force: true });
      installPackage(folder, name, version);
    },
  );
}
