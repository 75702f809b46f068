import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

/**
 * pi gives each shell command a session of its own, so neither a process group nor a parent leads to all that it
 * started. An inherited variable does. Its value is `<run of Pier>/<launch>`, and a prefix selects by either.
 */
export const MARK_VARIABLE = 'PIER_MARK';

/** Added to the mark of an MCP server, which lives as long as its pi and is no job of the agent's. */
export const SERVER_MARK = '/server';

async function findOnLinux(entry: string): Promise<number[]> {
  const pids = (await readdir('/proc')).map(Number).filter(Boolean);
  const found: number[] = [];
  for (const pid of pids) {
    const environment = await readFile(`/proc/${pid}/environ`, 'utf8').catch(() => ''); // Gone, or another user's.
    if (`\0${environment}`.includes(`\0${entry}`)) found.push(pid);
  }
  return found;
}

async function findOnMac(entry: string): Promise<number[]> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-xEww', '-o', 'pid=,command='], { maxBuffer: 2 ** 28 });
  return stdout.split('\n').flatMap((line) => (line.includes(` ${entry}`) ? [Number.parseInt(line, 10)] : []));
}

/** Windows does not show other processes' environments, so none is found there. */
export async function findMarked(mark: string): Promise<number[]> {
  if (process.platform === 'win32') return [];
  return (process.platform === 'linux' ? findOnLinux : findOnMac)(`${MARK_VARIABLE}=${mark}`);
}

/** Kills what is marked, and looks again in case something forked meanwhile. */
export async function killMarked(mark: string): Promise<void> {
  for (let round = 0; round < 50; round++) {
    const pids = await findMarked(mark);
    if (pids.length === 0) return;
    for (const pid of pids) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It ended by itself.
      }
    }
    await setTimeout(10);
  }
}

/** Whether anything of a launch runs but its pi and that pi's MCP servers. */
export async function hasJobs(mark: string, pi: number | undefined): Promise<boolean> {
  const own = [pi, ...(await findMarked(mark + SERVER_MARK))];
  return (await findMarked(mark)).some((pid) => !own.includes(pid));
}
