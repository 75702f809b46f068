import { chmodSync, cpSync, createWriteStream, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { execa } from 'execa';
import { ZipFile } from 'yazl';
import type { ElectronRuntime } from '../../electron/platform/electron-runtime.ts';
import { identity } from '../../shared/identity.ts';
import { renderInstallerIcons } from '../icons/installers.ts';
import { root } from '../paths.ts';
import { PLATFORM } from './libraries.ts';

/** The app as a folder, which each installer wraps. */
export interface Packaged {
  folder: string;
  icons: string;
  isTestBuild: boolean;
}

/** Forge takes Electron only as a zip that is named like the official one. */
async function zipStandIn({ executable, pinnedVersion }: ElectronRuntime, folder: string): Promise<void> {
  const source = dirname(join(root, executable));
  const zip = new ZipFile();
  for (const file of readdirSync(source, { recursive: true, withFileTypes: true })) {
    const path = join(file.parentPath, file.name);
    if (file.isFile()) zip.addFile(path, relative(source, path), { compress: false });
  }
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(join(folder, `electron-v${pinnedVersion}-${PLATFORM}.zip`)));
}

/** Pier is in English. Chromium formats dates for the user's language only if it finds a file for it, so links stay. */
function dropTranslations(locales: string): void {
  for (const name of readdirSync(locales).filter((name) => !name.startsWith('en-'))) {
    rmSync(join(locales, name));
    symlinkSync('en-US.pak', join(locales, name));
  }
}

async function finishForLinux(folder: string): Promise<void> {
  dropTranslations(join(folder, 'locales'));
  cpSync(join(import.meta.dirname, 'linux', 'pier'), join(folder, 'bin', identity.command));
  chmodSync(join(folder, 'bin', identity.command), 0o755);
  // Forge's folder is a temporary one, which only its maker may enter, and the rest follows that user's umask.
  await execa('chmod', ['-R', 'go=u-w', folder]);
}

/** Packages the built app with Forge, which reads `forge.config.ts`. */
export async function packageApp(electron: ElectronRuntime, out: string): Promise<Packaged> {
  const [scratch, icons] = [join(out, 'scratch'), join(out, 'icons')];
  renderInstallerIcons(icons);
  mkdirSync(scratch, { recursive: true });
  if (electron.isStandIn) await zipStandIn(electron, scratch);
  await execa(process.execPath, [join(root, 'node_modules/@electron-forge/cli/dist/electron-forge.js'), 'package'], {
    cwd: root,
    env: { PIER_OUT: out, PIER_ELECTRON_ZIP_DIR: electron.isStandIn ? scratch : undefined },
    stdio: ['ignore', 2, 2],
  });
  rmSync(scratch, { recursive: true });

  const folder = join(out, `${identity.name}-${PLATFORM}`);
  if (process.platform === 'linux') await finishForLinux(folder);
  return { folder, icons, isTestBuild: electron.isStandIn };
}
