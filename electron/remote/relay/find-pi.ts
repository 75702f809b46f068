import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { PI_PACKAGE } from '../../installs/pi-files.ts';
import { tryParseObject } from '../../platform/json.ts';
import { withAncestors } from '../../platform/paths.ts';
import { piParcel } from '../protocol.ts';
import type { Store } from './store.ts';

function scriptIn(folder: string, wanted: string): string[] {
  const path = join(folder, 'package.json');
  const manifest: { name?: string; version?: string; bin?: { pi?: string } } =
    (existsSync(path) && tryParseObject(readFileSync(path, 'utf8'))) || {};
  const { name, version, bin } = manifest;
  return name === PI_PACKAGE && version === wanted && bin?.pi ? [join(folder, bin.pi)].filter(existsSync) : [];
}

/** The script of exactly this version: one that Pier has sent, or the host's own. No pi is run to find out. */
export function findPi(store: Store, version: string): string | undefined {
  const commands = [...(process.env.PATH ?? '').split(delimiter), dirname(process.execPath)]
    .filter((folder) => folder.startsWith('/'))
    .map((folder) => join(folder, 'pi'))
    .filter(existsSync);
  return [
    join(store.parcel(piParcel(version)), 'node_modules', PI_PACKAGE),
    ...commands.flatMap((command) => withAncestors(dirname(realpathSync(command)))),
  ].flatMap((folder) => scriptIn(folder, version))[0];
}
