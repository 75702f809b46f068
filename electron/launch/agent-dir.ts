import { existsSync, lstatSync, readdirSync, readlinkSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readText } from '../home/files.ts';
import { makePrivateFolder } from '../home/home.ts';
import { moveSync } from '../platform/move.ts';
import { replaceFileSync } from '../platform/replace-file.ts';
import type { LaunchPlan } from './plan.ts';

/** What stood where a link now does waits under this ending, and comes back when the link goes. */
const SET_ASIDE = '.own';
/** Lists the links that Pier made, since any other is the user's. */
const MADE_LINKS = '.pier-links';

function replaceIfChanged(path: string, text: string): void {
  if ((readText(path) ?? '') === text) return;
  makePrivateFolder(dirname(path));
  replaceFileSync(path, text, 0o600);
}

function writeLinks(agentDir: string, links: Record<string, string>): void {
  const made = (readText(join(agentDir, MADE_LINKS)) ?? '').split('\n');
  const isOurs = (name: string): boolean =>
    made.includes(name) && Boolean(lstatSync(join(agentDir, name), { throwIfNoEntry: false })?.isSymbolicLink());

  for (const name of readdirSync(agentDir).filter(isOurs)) {
    const path = join(agentDir, name);
    if (resolve(readlinkSync(path)) === links[name]) continue; // A junction reads back with a closing backslash.
    unlinkSync(path);
    if (existsSync(path + SET_ASIDE)) moveSync(path + SET_ASIDE, path);
  }
  const missing = Object.entries(links).filter(([name]) => !isOurs(name));
  for (const path of missing.map(([name]) => join(agentDir, name)))
    if (lstatSync(path, { throwIfNoEntry: false })) moveSync(path, path + SET_ASIDE);
  // Listed first: after a kill, an unlisted link would be set aside over what it stands in for.
  replaceIfChanged(join(agentDir, MADE_LINKS), Object.keys(links).join('\n'));
  for (const [name, target] of missing) symlinkSync(target, join(agentDir, name), 'junction');
}

/** Running processes of the profile re-read these files, so each is replaced whole, and only if it differs. */
export function writeAgentDir({ agentDir, files, links }: LaunchPlan): void {
  for (const [name, text] of Object.entries(files)) replaceIfChanged(join(agentDir, name), text);
  // pi locks the file that a link leads to only if that exists.
  const logins = links['auth.json'];
  if (logins && !existsSync(logins)) replaceIfChanged(logins, '{}');
  writeLinks(agentDir, links);
}
