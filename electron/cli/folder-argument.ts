import { resolve } from 'node:path';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import { expandTilde } from '../platform/paths.ts';

/** A `~` is left to the app, which knows on whose machine the profile runs. */
export function folderArgument(written: string): string {
  return /^~(\/|$)/.test(written) || splitRemoteFolder(written) ? written : resolve(expandTilde(written));
}
