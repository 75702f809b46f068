import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type ElectronRuntime, electronRecord, readRuntime } from '../../electron/platform/electron-runtime.ts';
import { installStandIn } from './electron-stand-in.ts';

async function mayReachDownloads(): Promise<boolean> {
  if (process.env.ELECTRON_MIRROR || process.env.ELECTRON_GET_USE_PROXY) return true;
  return fetch('https://github.com/electron/electron', { method: 'HEAD', signal: AbortSignal.timeout(3000) }).then(
    (response) => response.ok,
    () => false,
  );
}

/** Returns the executable, or why there is none. */
async function installOfficial(npmPackage: string): Promise<{ official?: string; fault?: string }> {
  // Out of reach, the installer still gets a few seconds in which to unpack a download from its cache.
  const timeout = (await mayReachDownloads()) ? undefined : 5000;
  const { status, stderr } = spawnSync(process.execPath, [join(npmPackage, 'install.js')], {
    encoding: 'utf8',
    timeout,
  });
  if (status !== 0) return { fault: /^\w*Error\b.*/m.exec(stderr)?.[0] ?? 'GitHub did not answer' };
  return { official: join(npmPackage, 'dist', readFileSync(join(npmPackage, 'path.txt'), 'utf8')) };
}

/** For a folder whose node_modules has Electron's package, and that may be about to be renamed to `finalFolder`. */
export async function installElectron(folder: string, finalFolder: string = folder): Promise<ElectronRuntime> {
  const npmPackage = join(folder, 'node_modules', 'electron');
  const pinnedVersion: string = JSON.parse(readFileSync(join(npmPackage, 'package.json'), 'utf8')).version;
  const known = readRuntime(folder);
  if (known?.pinnedVersion === pinnedVersion) return known;

  console.error(`Fetching Electron ${pinnedVersion}.`);
  const toolchain = dirname(electronRecord(folder));
  mkdirSync(toolchain, { recursive: true });
  const { official, fault } = await installOfficial(npmPackage);
  const executable = official ?? installStandIn(toolchain);
  if (!executable) throw new Error(`Electron could not be downloaded (${fault}).`);
  console.error(
    official
      ? `Using the official Electron ${pinnedVersion}.`
      : `Its download failed (${fault}). Using Electron ${readFileSync(join(dirname(executable), 'version'), 'utf8').trim()} ` +
          `from conda-forge as a stand-in; delete ${electronRecord(finalFolder)} to try again.`,
  );

  const runtime = { executable: relative(folder, executable), pinnedVersion, isStandIn: !official };
  writeFileSync(electronRecord(folder), JSON.stringify(runtime));
  return runtime;
}
