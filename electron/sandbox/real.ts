import { resolve } from 'node:path';
import { locateTarget } from '../companion/target.ts';

/** A path that cannot be followed cannot be opened either, so it stands as it is written. */
export function real(path: string, from = '/'): string {
  try {
    return locateTarget(path, from).path;
  } catch {
    return resolve(from, path);
  }
}
