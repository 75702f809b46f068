import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'electron-builder';
import { identity } from './identity.ts';
import { dist, root, toolchain } from './paths.ts';
import { mustRun } from './run.ts';
import type { ElectronRuntime } from './setup/electron.ts';
import { installSystemPackages } from './setup/system-packages.ts';

const PLATFORM = `${process.platform}-${process.arch}`;

/** Where GitHub is out of reach, the packagers get their downloads from this machine. */
function supplyDownloads({ executable, pinnedVersion }: ElectronRuntime): void {
  installSystemPackages({ 'p7zip-full': '7za' });
  const folder = join(toolchain, 'electron-zip');
  mkdirSync(folder, { recursive: true });
  const zip = join(folder, `electron-v${pinnedVersion}-${PLATFORM}.zip`);
  mustRun('7za', ['u', '-mx=0', '-bso0', zip, '.'], { cwd: dirname(join(root, executable)) });
  process.env.PIER_ELECTRON_ZIP_DIR = folder;
  process.env.ELECTRON_BUILDER_7ZIP_PATH = '/usr/bin/7za';
}

/** Forge packages the app and sets its fuses, and electron-builder wraps that package for this platform. */
export async function make(electron: ElectronRuntime): Promise<void> {
  if (electron.isStandIn) supplyDownloads(electron);
  mustRun(process.execPath, [
    join(root, 'node_modules', '@electron-forge', 'cli', 'dist', 'electron-forge.js'),
    'package',
  ]);

  const folder = join(root, 'out', `${identity.name}-${PLATFORM}`);
  await build({
    prepackaged: process.platform === 'darwin' ? join(folder, `${identity.name}.app`) : folder,
    publish: 'never',
    config: {
      appId: identity.id,
      executableName: identity.executable,
      icon: join(dist, 'icons', 'app.png'),
      artifactName: `\${name}-\${version}-${PLATFORM}${electron.isStandIn ? '-test-build' : ''}.\${ext}`,
      compression: electron.isStandIn ? 'store' : 'normal', // Compressing takes minutes.
      directories: { output: join(root, 'out', 'installers') },
      linux: { target: 'tar.gz', category: 'Development' },
      mac: { target: 'dmg' },
      win: { target: 'nsis' },
    },
  });
}
