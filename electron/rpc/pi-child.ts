import type { Readable, Writable } from 'node:stream';
import { execa } from 'execa';
import type { Problem } from '../../shared/problem.ts';
import { endsWithin } from '../platform/async.ts';
import { onlyStdio, whyNotStarted } from '../processes/stdio.ts';

/** After an exit, for the pipes to drain. A surviving grandchild may hold them open for good. */
const DRAIN_MS = 200;

export interface Command {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** A running pi, on this machine or another. */
export interface PiChild {
  /** Of a process on this machine. */
  readonly pid: number | undefined;
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves once its output is in. */
  readonly ended: Promise<Problem>;
  kill(signal: 'SIGTERM' | 'SIGKILL'): void;
}

export function unexpectedStop(how: string): Problem {
  return {
    code: 'crashed',
    message: `pi stopped unexpectedly (${how}).`,
    hint: 'Send a prompt to resume the conversation.',
  };
}

export function spawnPi({ file, args, cwd, env }: Command): PiChild {
  const child = execa(file, args, {
    cwd,
    env,
    extendEnv: false,
    stdio: onlyStdio('pipe', 'pipe', 'pipe'),
    buffer: false,
    reject: false,
    forceKillAfterDelay: false,
    // Ctrl+C in Pier's terminal must not reach pi, which would die of it and leave its commands running.
    detached: process.platform !== 'win32',
  });
  const ended = Promise.race([
    new Promise<string>((resolve) => {
      child.nodeChildProcess.once('exit', (code, signal) =>
        resolve(signal ?? whyNotStarted(code, [cwd, file]) ?? `exit code ${code}`),
      );
    }),
    child.then((result) => (result.failed && result.code) || 'it could not be started'),
  ]).then((how) => endsWithin(DRAIN_MS, child).then(() => unexpectedStop(how)));
  const { pid, stdin, stdout, stderr } = child;
  return { pid, stdin, stdout, stderr, ended, kill: (signal) => child.kill(signal) };
}
