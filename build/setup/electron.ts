import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { root, toolchain } from '../paths.ts';
import { succeeds } from '../run.ts';
import { installStandIn } from './electron-stand-in.ts';

const npmPackage = join(root, 'node_modules', 'electron');

/** The `pier` command reads this to start the app from a checkout. */
const record = join(toolchain, 'electron.json');

export interface ElectronRuntime {
  /** Relative to the checkout, which may be moved. */
  executable: string;
  pinnedVersion: string;
  isStandIn: boolean;
}

async function mayReachDownloads(): Promise<boolean> {
  if (process.env.ELECTRON_MIRROR || process.env.ELECTRON_GET_USE_PROXY) return true;
  return fetch('https://github.com/electron/electron', { method: 'HEAD', signal: AbortSignal.timeout(3000) }).then(
    (response) => response.ok,
    () => false,
  );
}

async function installOfficial(): Promise<string | undefined> {
  // Out of reach, the installer still gets a few seconds in which to unpack a download from its cache.
  const timeout = (await mayReachDownloads()) ? undefined : 5000;
  if (!succeeds(process.execPath, [join(npmPackage, 'install.js')], { stdio: 'ignore', timeout })) return undefined;
  return join(npmPackage, 'dist', readFileSync(join(npmPackage, 'path.txt'), 'utf8'));
}

export async function installElectron(): Promise<ElectronRuntime> {
  const pinnedVersion: string = JSON.parse(readFileSync(join(npmPackage, 'package.json'), 'utf8')).version;
  const known: ElectronRuntime | undefined = existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')) : undefined;
  if (known?.pinnedVersion === pinnedVersion && existsSync(join(root, known.executable))) return known;

  console.error(`Fetching Electron ${pinnedVersion}.`);
  mkdirSync(toolchain, { recursive: true });
  const official = await installOfficial();
  const executable = official ?? installStandIn();
  if (!executable) throw new Error('Electron could not be downloaded. Run `npx install-electron` to see why.');
  console.error(
    official
      ? `Using the official Electron ${pinnedVersion}.`
      : `Its download is out of reach. Using Electron ${readFileSync(join(dirname(executable), 'version'), 'utf8').trim()} ` +
          'from conda-forge as a stand-in; delete .toolchain/electron.json to try again.',
  );

  const runtime = { executable: relative(root, executable), pinnedVersion, isStandIn: !official };
  writeFileSync(record, JSON.stringify(runtime));
  return runtime;
}
