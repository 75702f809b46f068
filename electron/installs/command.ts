import type { Install } from '../../shared/install.ts';

/** The program and first arguments that start an install, given ELECTRON_RUN_AS_NODE in its environment. */
export function commandOf(install: Install): [file: string, ...args: string[]] {
  return [process.execPath, install.path];
}
