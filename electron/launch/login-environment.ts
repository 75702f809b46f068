import { spawn } from 'node:child_process';
import { userInfo } from 'node:os';
import { delimiter } from 'node:path';
import { withPathInCapitals } from '../platform/windows.ts';
import { onlyStdio } from '../processes/stdio.ts';

export type Environment = Record<string, string>;

/** Start-up files that take longer than this are probably waiting for input. */
const TIMEOUT_MS = 5000;
const FENCE = '__PIER_ENVIRONMENT__';

/** An app started from the desktop gets a bare PATH; the user's tools are on the one that their login shell builds. */
export async function readLoginEnvironment(): Promise<Environment> {
  const own = { ...process.env } as Environment;
  if (process.platform === 'win32') return withPathInCapitals(own);

  const script = `echo ${FENCE}; /usr/bin/env -0; echo ${FENCE}`;
  const shell = spawn(own.SHELL || userInfo().shell || '/bin/sh', ['-i', '-l', '-c', script], {
    stdio: onlyStdio('ignore', 'pipe', 'ignore'),
    detached: true, // An interactive shell would otherwise take over the terminal that Pier was started from.
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  // Read up to the closing fence, not the end: a daemon started by the shell may hold the pipe open for good.
  let output = '';
  shell.stdout.setEncoding('utf8');
  await new Promise<void>((resolve) => {
    shell.stdout.on('data', (text: string) => {
      output += text;
      if (output.split(FENCE).length > 2) resolve();
    });
    setTimeout(resolve, TIMEOUT_MS).unref();
    shell.on('close', () => resolve()).on('error', () => resolve());
  });

  const entries = (output.split(`${FENCE}\n`)[1] ?? '').split('\0').slice(0, -1);
  const login: Environment = Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
  // /etc/profile resets PATH on some systems, which would lose what the caller's terminal had added.
  const folders = [login.PATH, own.PATH].flatMap((path) => (path ? path.split(delimiter) : []));
  return { ...own, ...login, PATH: [...new Set(folders)].join(delimiter) };
}
