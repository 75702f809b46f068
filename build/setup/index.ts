import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ElectronRuntime } from '../../electron/platform/electron-runtime.ts';
import { dist, root } from '../paths.ts';
import { installDependencies } from './dependencies.ts';
import { installElectron } from './electron.ts';
import { installFd } from './fd.ts';
import { whenChanged } from './stamp.ts';
import { installSystemPackages } from './system-packages.ts';

function describeSources(): string {
  const sources = ['electron', 'renderer', 'shared', 'build'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  return [...sources, 'package.json', 'package-lock.json']
    .map((file) => `${file} ${statSync(join(root, file)).mtimeMs}`)
    .join('\n');
}

export function buildApp(): Promise<void> {
  return whenChanged(join(dist, '.stamp'), describeSources(), async () => {
    console.error('Building Pier.');
    const { bundle } = await import('../bundle.ts'); // It needs the dependencies.
    await bundle();
  });
}

/** Brings a checkout to where the app can run, skipping each step that is already done. */
export async function setUp(systemPackages: Record<string, string>): Promise<ElectronRuntime> {
  installSystemPackages(systemPackages);
  await installDependencies();
  const electron = await installElectron(root);
  if (electron.isStandIn) installFd();
  await buildApp();
  return electron;
}
