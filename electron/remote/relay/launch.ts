import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { agentEnvironment } from '../../launch/environment.ts';
import type { Environment } from '../../launch/login-environment.ts';
import { MARK_VARIABLE } from '../../processes/marks.ts';
import { type Order, STAND_INS } from '../protocol.ts';
import { makeFolder } from './store.ts';

const LOGINS = join(homedir(), '.pi', 'agent', 'auth.json');

/** pi works out only once which providers it can use. A refreshed token changes none of them. */
export function signedInProviders(): string {
  try {
    return Object.keys(JSON.parse(readFileSync(LOGINS, 'utf8'))).join();
  } catch {
    return '';
  }
}

export interface Site {
  script: string;
  cwd: string;
  mark: string;
  /** The folders of `rg` and `fd`. */
  tools: { downloaded: string; sent: string[] };
  places: typeof STAND_INS;
}

function filler(places: typeof STAND_INS, quote: (text: string) => string): (text: string) => string {
  const names = Object.keys(STAND_INS) as (keyof typeof STAND_INS)[];
  return (text) => names.reduce((filled, name) => filled.replaceAll(STAND_INS[name], () => quote(places[name])), text);
}

/** Writes this launch's agent dir and starts pi, with no shell between. */
export function launchPi(order: Order, { script, cwd, mark, tools, places }: Site): ChildProcessWithoutNullStreams {
  const fill = filler(places, String);
  const fillJson = filler(places, (text) => JSON.stringify(text).slice(1, -1));
  for (const [name, text] of Object.entries(order.files)) {
    const path = join(places.agentDir, name.replaceAll('\\', '/'));
    makeFolder(dirname(path));
    writeFileSync(path, name.endsWith('.json') ? fillJson(text) : text, { mode: 0o600 });
  }
  const links = {
    ...order.links,
    bin: tools.downloaded,
    ...(order.usesLogins && existsSync(LOGINS) && { 'auth.json': LOGINS }),
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(fill(target), join(places.agentDir, name));

  const set = Object.fromEntries(Object.entries(order.env).map(([name, value]) => [name, fill(value)]));
  const env = agentEnvironment(process.env as Environment, {
    passed: order.passed,
    // Under sshd, a bash that takes itself for the first would run .bashrc again for each command.
    set: { SHLVL: '2', ...set, [MARK_VARIABLE]: mark },
    toolFolders: [dirname(process.execPath), ...tools.sent],
  });
  return spawn(process.execPath, [script, ...order.args.map(fill)], { cwd, env });
}
