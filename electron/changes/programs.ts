import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../launch/login-environment.ts';

const ENDINGS = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative folders on the PATH are passed over, since they would lead into the repository. */
export function findProgram(name: string, environment: Environment): string | undefined {
  const folders = (environment.PATH ?? '').split(delimiter).filter(isAbsolute);
  const places = isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name));
  return places.flatMap((place) => ENDINGS.map((ending) => place + ending)).find(canRun);
}
