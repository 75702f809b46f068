import {
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  renameSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readText } from '../home/files.ts';
import { makePrivateFolder } from '../home/home.ts';
import type { LaunchPlan } from './plan.ts';

/** What stood where a link now does waits under this ending, and comes back when the link goes. */
const SET_ASIDE = '.own';
/** Lists the links that Pier made, since any other is the user's. */
const MADE_LINKS = '.pier-links';

function replaceIfChanged(path: string, text: string): void {
  if ((readText(path) ?? '') === text) return;
  makePrivateFolder(dirname(path));
  writeFileAtomic.sync(path, text, { mode: 0o600, fsync: false });
}

function writeLinks(agentDir: string, links: Record<string, string>): void {
  const made = (readText(join(agentDir, MADE_LINKS)) ?? '').split('\n');
  const isOurs = (name: string): boolean =>
    made.includes(name) && Boolean(lstatSync(join(agentDir, name), { throwIfNoEntry: false })?.isSymbolicLink());

  for (const name of readdirSync(agentDir).filter(isOurs)) {
    const path = join(agentDir, name);
    if (resolve(readlinkSync(path)) === links[name]) continue; // A junction reads back with a closing backslash.
    unlinkSync(path);
    if (existsSync(path + SET_ASIDE)) renameSync(path + SET_ASIDE, path);
  }
  for (const [name, target] of Object.entries(links).filter(([name]) => !isOurs(name))) {
    const path = join(agentDir, name);
    if (lstatSync(path, { throwIfNoEntry: false })) renameSync(path, path + SET_ASIDE);
    symlinkSync(target, path, 'junction');
  }
  replaceIfChanged(join(agentDir, MADE_LINKS), Object.keys(links).join('\n'));
}

/** Running processes of the profile re-read these files, so each is replaced whole, and only if it differs. */
export function writeAgentDir({ agentDir, files, links }: LaunchPlan): void {
  for (const [name, text] of Object.entries(files)) replaceIfChanged(join(agentDir, name), text);
  // pi locks the file that a link leads to only if that exists.
  const logins = links['auth.json'];
  if (logins && !existsSync(logins)) {
    makePrivateFolder(dirname(logins));
    writeFileSync(logins, '{}', { mode: 0o600 });
  }
  writeLinks(agentDir, links);
}
