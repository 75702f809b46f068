// A program in the npm tarball. The first `pier` runs it to get Electron into a folder that the user can write.

import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { electronRecord } from '../../electron/platform/electron-runtime.ts';
import { moveSync } from '../../electron/platform/move.ts';
import manifest from '../../package.json' with { type: 'json' };
import { installPackage } from '../run.ts';
import { installElectron } from '../setup/electron.ts';
import { appPackages, describeMissing } from '../setup/system-packages.ts';

/** The folder appears only once it is whole, since a download can be interrupted, or run twice at once. */
async function fetchInto(folder: string): Promise<void> {
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(`${folder}-`);
  try {
    // The package holds the downloader and the checksums.
    installPackage(scratch, 'electron', manifest.devDependencies.electron);
    await installElectron(scratch, folder);
    if (existsSync(electronRecord(folder))) return;
    rmSync(folder, { recursive: true, force: true });
    moveSync(scratch, folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const missing = describeMissing(appPackages);
if (missing) console.error(missing);
fetchInto(process.argv[2] as string).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
