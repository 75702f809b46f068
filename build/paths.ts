import { dirname, join } from 'node:path';

export const root = dirname(import.meta.dirname);
export const dist = join(root, 'dist');

/** What set-up fetches from outside npm. It sits beside node_modules, which `npm ci` empties. */
export const toolchain = join(root, '.toolchain');
