import { rm } from 'node:fs/promises';
import type { Foundation } from './core.ts';

type Parts = Pick<Foundation, 'home' | 'disk' | 'drafts' | 'ledger'>;

/** What the disk has refused and a quit might therefore lose, in words for the user. */
export function describeUnsaved({ disk, drafts, ledger }: Parts): string | undefined {
  const kinds = [drafts.hasUnsaved && 'what you have typed', ledger.hasUnsaved && 'the latest usage'].filter(Boolean);
  const problem = kinds.length > 0 ? disk.look() : undefined;
  return problem && `${problem.message} If Pier quits now, it may lose ${kinds.join(' and ')}.`;
}

/** For a quit. Gives up what Pier can make again, to find room for what it cannot. */
export async function saveUnsaved(parts: Parts): Promise<void> {
  const { home, drafts, ledger } = parts;
  for (const cache of [home.codeCache, home.searchIndex, undefined]) {
    await Promise.all([drafts.flush(), ledger.flush()]);
    if (!cache || !describeUnsaved(parts)) return;
    await rm(cache, { recursive: true, force: true });
  }
}
