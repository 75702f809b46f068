import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { credentialsIn } from '../launch/environment.ts';
import type { Environment } from '../launch/login-environment.ts';
import { BACKGROUND_FLAG, NODE_VARIABLES, runtimeFlags } from '../platform/electron-flags.ts';

/** Where Chromium's own output goes, which is all there is to read if the app fails to start. */
export function startLog(home: Home): string {
  return join(home.logs, 'start.log');
}

/** A packaged `pier` runs on the app's own executable. In a checkout, set-up has recorded where Electron is. */
function executable(root: string): string {
  if (process.versions.electron) return process.execPath;
  return join(root, JSON.parse(readFileSync(join(root, '.toolchain', 'electron.json'), 'utf8')).executable);
}

/** The agent could read the app's environment from /proc, so these are handed over on the socket instead. */
export function withheldFromApp(): Environment {
  return credentialsIn(process.env as Environment);
}

export function startApp(home: Home): ChildProcess {
  const withheld = withheldFromApp();
  const kept = Object.entries(process.env).filter(([name]) => !NODE_VARIABLES.includes(name) && !(name in withheld));
  makePrivateFolder(home.logs);
  const log = openSync(startLog(home), 'w', 0o600);
  const root = dirname(__dirname);
  const app = spawn(executable(root), [root, BACKGROUND_FLAG, ...runtimeFlags()], {
    cwd: home.path,
    env: { ...Object.fromEntries(kept), PIER_HOME: home.path },
    stdio: ['ignore', log, log],
    detached: true,
  });
  closeSync(log);
  app.unref();
  return app;
}
