import { join } from 'node:path';
import { isWithin } from '../platform/paths.ts';

/** An AppImage is mounted in a new place at each run, and gone after it. The variables may be another image's. */
function appImage(): string | undefined {
  const { APPIMAGE, APPDIR } = process.env;
  return APPDIR && isWithin(APPDIR, process.execPath) ? APPIMAGE : undefined;
}

/** What starts this app, and still will once the present process has ended. */
export function appCommand(root: string, electron: string = process.execPath): [string, ...string[]] {
  const image = appImage();
  return image ? [image] : [electron, root];
}

/** The same for the `pier` command. It needs ELECTRON_RUN_AS_NODE. */
export function cliCommand(root: string): string[] {
  const image = appImage();
  return image ? [image, '--cli'] : [process.execPath, join(root, 'dist', 'pier.cjs')];
}
