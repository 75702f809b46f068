import { spawn } from 'node:child_process';
import { onlyStdio } from './stdio.ts';

/**
 * Ends all that carries the mark if Pier dies without doing so. The watchdog is a shell blocked on a pipe from Pier,
 * which costs next to nothing, and turns into the reaper only when that pipe closes. Returns a way to dismiss it.
 * Windows needs none: Node puts its children in a job object that ends with it.
 */
export function startWatchdog(reaper: string, mark: string): () => Promise<void> {
  if (process.platform === 'win32') return async () => {};
  const watchdog = spawn('/bin/sh', ['-c', 'read -r _ || exec "$@"', 'pier-watchdog', process.execPath, reaper, mark], {
    cwd: '/',
    env: { ELECTRON_RUN_AS_NODE: '1' },
    stdio: onlyStdio('pipe', 'ignore', 'ignore'),
    detached: true, // Out of Pier's process group, which Ctrl+C ends as a whole.
  });
  const ended = new Promise((resolve) => watchdog.on('exit', resolve).on('error', resolve));
  watchdog.stdin.on('error', () => {}); // It has ended already.
  return async () => {
    watchdog.stdin.end('\n');
    await ended;
  };
}
