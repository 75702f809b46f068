import type { Install } from '../../shared/install.ts';

export function isJavaScript(path: string): boolean {
  return /\.[cm]?js$/.test(path);
}

/** The program and first arguments that start an install, given ELECTRON_RUN_AS_NODE in its environment. */
export function commandOf({ path }: Pick<Install, 'path'>): [file: string, ...args: string[]] {
  return isJavaScript(path) ? [process.execPath, path] : [path];
}
