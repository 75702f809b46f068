import { existsSync, openSync, statSync, truncateSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Home, makePrivateFolder } from './home.ts';

const MAX_BYTES = 1024 * 1024;

/** Where Chromium's own output goes, which is all there is to read if the app fails to start. */
export function startLog(home: Home): string {
  return join(home.logs, 'start.log');
}

/** Empty, and open for appending: any other writer would carry on at its old place once the file has been emptied. */
export function openStartLog(home: Home): number {
  makePrivateFolder(home.logs);
  writeFileSync(startLog(home), '', { mode: 0o600 });
  return openSync(startLog(home), 'a');
}

/** Chromium holds the file open for as long as Pier runs, so it is emptied and not renamed. */
export function limitStartLog(home: Home, onError: (error: unknown) => void): void {
  const path = startLog(home);
  if (!existsSync(path)) return;
  const emptyIfLong = (): void => {
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) truncateSync(path);
  };
  try {
    watch(path, { persistent: false }, emptyIfLong).on('error', onError);
  } catch (error) {
    onError(error); // The system has no watches left.
  }
}
