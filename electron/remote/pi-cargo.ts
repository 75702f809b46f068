import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { PI_FILES } from '../installs/pi-files.ts';
import { Cargo, type Item, pathInParcel } from './parcels.ts';
import type { Reach } from './plan.ts';
import { PI_PACKAGE } from './protocol.ts';

/** Another pi than the built-in one has dependencies that were installed for this machine. */
export function requireShippable({ remote, piVersion, piRoot, profile }: Reach): string {
  if (piRoot) return piRoot;
  throw new PierError({
    code: 'not_found',
    message: `${remote.host} has no pi ${piVersion} on its PATH, and Pier can send only its built-in pi.`,
    hint: `Run \`npm install -g ${PI_PACKAGE}@${piVersion}\` there, or choose the default install.`,
    place: { section: 'profiles', id: profile },
  });
}

export async function piCargo(reach: Reach): Promise<Item[]> {
  const root = requireShippable(reach);
  const parts = PI_FILES.map(async (part) => {
    const real = await realpath(join(root, part));
    const cargo = new Cargo();
    await cargo.add(real);
    return cargo.items.map((item) => ({ ...item, path: `/${part}${item.path.slice(pathInParcel(real).length)}` }));
  });
  return (await Promise.all(parts)).flat();
}
