import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** An Electron that was fetched into a folder: a checkout, or the cache of a Pier that npm installed. */
export interface ElectronRuntime {
  /** Relative to that folder, which may be moved. */
  executable: string;
  pinnedVersion: string;
  isStandIn: boolean;
}

export function electronRecord(folder: string): string {
  return join(folder, '.toolchain', 'electron.json');
}

export function readRuntime(folder: string): ElectronRuntime | undefined {
  if (!existsSync(electronRecord(folder))) return undefined;
  const runtime: ElectronRuntime = JSON.parse(readFileSync(electronRecord(folder), 'utf8'));
  return existsSync(join(folder, runtime.executable)) ? runtime : undefined;
}
