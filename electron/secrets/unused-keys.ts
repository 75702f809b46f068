import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { listFolder, readRecord, readText, refuseNewerFile, writeRecord } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import { Serial } from '../platform/async.ts';
import type { Keychain } from './keychain.ts';
import { keychainReference } from './references.ts';

interface Parts {
  home: Home;
  keychain: Keychain;
}

const listSchema = z.object({ accounts: z.array(z.string()) });
const listChanges = new Serial();

function readList({ undeletedKeys }: Home): string[] {
  refuseNewerFile(undeletedKeys);
  return readRecord(undeletedKeys, listSchema)?.accounts ?? [];
}

function changeList(home: Home, settled: string[], left: string[]): Promise<void> {
  return listChanges.run(async () => {
    const accounts = [...new Set([...readList(home).filter((account) => !settled.includes(account)), ...left])];
    if (accounts.length > 0) await writeRecord(home.undeletedKeys, { accounts }, 2);
    else rmSync(home.undeletedKeys, { force: true });
  });
}

/** By their text, so that a file which is broken, or a newer Pier's, keeps its secrets too. */
function unusedAmong(home: Home, accounts: string[]): string[] {
  if (accounts.length === 0) return [];
  const jsonIn = (folder: string): string[] =>
    listFolder(folder).flatMap((name) => (name.endsWith('.json') ? join(folder, name) : []));
  const profiles = listFolder(home.profiles).map((name) => home.profileFile(name));
  const texts = [...jsonIn(home.gateways), ...profiles, ...jsonIn(home.bundles)].map((path) => readText(path) ?? '');
  const isUsed = (account: string): boolean =>
    texts.some((text) => text.includes(keychainReference(account)) || text.includes(JSON.stringify(account)));
  return [...new Set(accounts)].filter((account) => !isUsed(account));
}

/**
 * Deletes those that no gateway, profile or bundle refers to: a file that was copied by hand shares its original's.
 * The deletion is queued before this first waits, so it cannot take a secret that is saved later.
 */
export async function deleteUnusedKeys({ home, keychain }: Parts, accounts: string[]): Promise<void> {
  const left = await keychain.remove(unusedAmong(home, accounts));
  // The disk may be why they are unused, and then its own error is the one to show.
  if (left.length > 0) await changeList(home, [], left).catch(() => {});
}

/** For a start, before any call is served: deletes those that the keychain refused to in an earlier run. */
export async function finishDeletingKeys({ home, keychain }: Parts): Promise<void> {
  const listed = readList(home);
  if (listed.length > 0) await changeList(home, listed, await keychain.remove(unusedAmong(home, listed)));
}
