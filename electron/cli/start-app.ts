import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Home } from '../home/home.ts';
import { openStartLog } from '../home/start-log.ts';
import { credentialsIn } from '../launch/environment.ts';
import type { Environment } from '../launch/login-environment.ts';
import { appCommand } from '../launchers/own-command.ts';
import { BACKGROUND_FLAG, NODE_VARIABLES, runtimeFlags } from '../platform/electron-flags.ts';
import { findElectron } from './find-electron.ts';

/** The agent could read the app's environment from /proc, so these are handed over on the socket instead. */
export function withheldFromApp(): Environment {
  return credentialsIn(process.env as Environment);
}

export function startApp(home: Home): ChildProcess {
  const root = dirname(__dirname);
  const [program, ...args] = appCommand(root, findElectron(root));
  const withheld = withheldFromApp();
  const kept = Object.entries(process.env).filter(([name]) => !NODE_VARIABLES.includes(name) && !(name in withheld));
  const log = openStartLog(home);
  const app = spawn(program, [...args, BACKGROUND_FLAG, ...runtimeFlags()], {
    cwd: home.path,
    env: { ...Object.fromEntries(kept), PIER_HOME: home.path },
    stdio: ['ignore', log, log],
    detached: true,
  });
  closeSync(log);
  app.unref();
  return app;
}
