import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import { fromHere } from '../platform/paths.ts';

/** A `~` is left to the app, which knows on whose machine the profile runs. */
export function folderArgument(written: string): string {
  return /^~(\/|$)/.test(written) || splitRemoteFolder(written) ? written : fromHere(written);
}
