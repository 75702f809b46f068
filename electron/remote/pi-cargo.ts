import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { PI_PACKAGE } from '../installs/pi-files.ts';
import { Cargo, type Item, pathInParcel } from './parcels.ts';
import { SEARCH_TOOLS } from './protocol.ts';
import type { Reach } from './reach.ts';

/** Over half of an install, and never run. */
const FOR_EDITORS = /\.(map|d\.[cm]?ts)$/;

/** A pi that was found on this machine may lie among other packages, or be a program for this platform. */
export function requireShippable({ remote, piVersion, piFiles, profile }: Reach): NonNullable<Reach['piFiles']> {
  if (piFiles) return piFiles;
  throw new PierError({
    code: 'not_found',
    message: `${remote.host} has no pi ${piVersion} on its PATH, and Pier can send only a pi that it has installed.`,
    hint: `Run \`pier install ${piVersion}\` here and choose that install, or \`npm install -g ${PI_PACKAGE}@${piVersion}\` there.`,
    place: { section: 'profiles', id: profile },
  });
}

/** The files at or under a path, at another place in their parcel. */
async function filesAs(place: string, source: string): Promise<Item[]> {
  const real = await realpath(source);
  const cargo = new Cargo(FOR_EDITORS);
  await cargo.add(real);
  return cargo.items
    .filter(({ target }) => !target)
    .map((item) => ({ ...item, path: `/${place}${item.path.slice(pathInParcel(real).length)}` }));
}

export async function piCargo(reach: Reach): Promise<Item[]> {
  const { root, parts } = requireShippable(reach);
  return (await Promise.all(parts.map((part) => filesAs(part, join(root, part))))).flat();
}

/** Each in a folder of its own, so that a host can use one without the other. */
export async function toolCargo({ toolFolders }: Reach): Promise<Item[]> {
  const tools = SEARCH_TOOLS.map((tool) => {
    const source = toolFolders.map((folder) => join(folder, tool)).find(existsSync);
    return source ? filesAs(`${tool}/${tool}`, source) : [];
  });
  return (await Promise.all(tools)).flat();
}
