import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { SEARCH_TOOLS, TOOLS_PARCEL } from '../protocol.ts';
import type { Store } from './store.ts';

function missing(): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return SEARCH_TOOLS.filter((tool) => !folders.some((folder) => existsSync(join(folder, tool))));
}

export function wantsTools(store: Store): boolean {
  return missing().length > 0 && !existsSync(store.parcel(TOOLS_PARCEL));
}

/** Of the tools that Pier has sent. One that cannot run here would keep pi from downloading one that can. */
export async function toolFolders(store: Store): Promise<string[]> {
  const folders = missing().map((tool) => {
    const folder = join(store.parcel(TOOLS_PARCEL), tool);
    return promisify(execFile)(join(folder, tool), ['--version']).then(() => folder);
  });
  return (await Promise.allSettled(folders)).flatMap((found) => (found.status === 'fulfilled' ? [found.value] : []));
}
