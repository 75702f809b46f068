import { existsSync, lstatSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { messageOf, PierError } from '../../shared/problem.ts';
import type { PlacedCommand } from '../../shared/settings.ts';
import type { Core } from '../core.ts';
import type { Environment } from '../launch/login-environment.ts';
import { replaceFile } from '../platform/replace-file.ts';
import { cliCommand } from './own-command.ts';

const isWindows = process.platform === 'win32';
const NAME = isWindows ? 'pier.cmd' : 'pier';
const SIGNATURE = 'Written by Pier, which may replace this file.';

/** Both run the CLI on Pier's own executable, which refuses some of the options meant for the user's Node. */
function shellScript(command: string[], home: string): string {
  const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  return `#!/bin/sh
# ${SIGNATURE}
[ -n "$PIER_HOME" ] || export PIER_HOME=${quoted(home)}
unset NODE_OPTIONS
ELECTRON_RUN_AS_NODE=1 exec ${command.map(quoted).join(' ')} "$@"
`;
}

function batchFile(command: string[], home: string): string {
  const literal = (text: string): string => text.replaceAll('%', '%%');
  return [
    '@echo off',
    `rem ${SIGNATURE}`,
    'setlocal',
    'chcp 65001 >nul', // The paths below are UTF-8.
    `if not defined PIER_HOME set "PIER_HOME=${literal(home)}"`,
    'set "NODE_OPTIONS="',
    'set "ELECTRON_RUN_AS_NODE=1"',
    `${command.map((word) => `"${literal(word)}"`).join(' ')} %*\r\n`,
  ].join('\r\n');
}

function searchedFolders(env: Environment): string[] {
  return (env.PATH ?? '').split(delimiter).flatMap((folder) => (folder ? [resolve(folder)] : []));
}

/** One of the user's own, so that no password is needed. */
function folderFor(env: Environment): string {
  if (isWindows) return join(env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'Microsoft', 'WindowsApps');
  const usual = join(homedir(), '.local', 'bin');
  return [usual, join(homedir(), 'bin')].find((folder) => searchedFolders(env).includes(folder)) ?? usual;
}

function isSomeoneElses(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && !(stats.isFile() && readFileSync(path, 'utf8').includes(SIGNATURE));
}

function whatRemains(path: string, env: Environment): string | undefined {
  const commands = searchedFolders(env).map((folder) => join(folder, NAME));
  if (!commands.includes(path)) return 'That folder is not on your PATH. Add it there, and open a new terminal.';
  const first = commands.find(existsSync);
  return first === path ? undefined : `${first} comes earlier on your PATH, so a terminal runs that one.`;
}

/** Puts `pier` where a terminal finds it. It needs no Node. */
export async function placeCommand({ home, resources, environment }: Core): Promise<PlacedCommand> {
  const path = join(folderFor(await environment.read()), NAME);
  if (isSomeoneElses(path)) {
    throw new PierError({
      code: 'conflict',
      message: `${path} already exists, and Pier did not write it.`,
      hint: 'It was left as it is. Rename or delete it, and try again.',
    });
  }
  const script = (isWindows ? batchFile : shellScript)(cliCommand(resources.root), home.path);
  try {
    mkdirSync(dirname(path), { recursive: true });
    await replaceFile(path, script, 0o755);
  } catch (error) {
    throw new PierError({
      code: 'internal',
      message: `${path} could not be written: ${messageOf(error)}.`,
      hint: 'Check that the folder is writable.',
    });
  }
  // Many start-up files add the folder to the PATH only once it exists.
  return { path, remaining: whatRemains(path, await environment.reread()) };
}
