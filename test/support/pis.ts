import { join } from 'node:path';
import { root } from '../../build/paths.ts';
import { OLD_PIS, oldPiPrefix } from '../../build/setup/old-pis.ts';
import manifest from '../../package.json' with { type: 'json' };

export { OLD_PIS };

export const PI_PACKAGE = '@earendil-works/pi-coding-agent';
export const BUILT_IN_PI = manifest.devDependencies[PI_PACKAGE];

/** The package folder of a real pi, which a profile can pin. */
export function piPath(version: string) {
  return join(version === BUILT_IN_PI ? root : oldPiPrefix(version), 'node_modules', PI_PACKAGE);
}
