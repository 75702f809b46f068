import { setTimeout } from 'node:timers/promises';

const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800];

const isInUse = (error: unknown): boolean => IN_USE.includes((error as NodeJS.ErrnoException).code ?? '');

/** Windows refuses to move or replace what anything has open, as a virus scanner does after each write. */
export async function whenNotInUse(rename: () => Promise<void>, platform: string = process.platform): Promise<void> {
  for (const pause of platform === 'win32' ? PAUSES_MS : []) {
    try {
      return await rename();
    } catch (error) {
      if (!isInUse(error)) throw error;
      await setTimeout(pause);
    }
  }
  return rename();
}

/** It holds the thread while it waits, so it is for a rename that nothing may come between. */
export function whenNotInUseSync(rename: () => void, platform: string = process.platform): void {
  for (const pause of platform === 'win32' ? PAUSES_MS : []) {
    try {
      rename();
      return;
    } catch (error) {
      if (!isInUse(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  rename();
}

/** Windows writes it `Path`, and only `process.env` itself, not a copy, finds a name in any case. */
export function withPathInCapitals(variables: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name.toUpperCase() === 'PATH' ? 'PATH' : name, value]),
  );
}

/** Whether an absolute path is a device, or is on a file server that none of the known paths is on. */
export function isOnStrangeServer(path: string, known: string[]): boolean {
  const serverOf = (one: string): string | undefined => /^\\\\([^\\]*)/.exec(one)?.[1]?.toLowerCase();
  const server = serverOf(path);
  return server !== undefined && !known.map(serverOf).includes(server);
}
