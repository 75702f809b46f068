import { setTimeout } from 'node:timers/promises';

const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800];

/** Windows refuses to replace a file while anything has it open, as a virus scanner does after each write. */
export async function whenNotInUse(rename: () => Promise<void>, platform: string = process.platform): Promise<void> {
  for (const pause of platform === 'win32' ? PAUSES_MS : []) {
    try {
      return await rename();
    } catch (error) {
      if (!IN_USE.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      await setTimeout(pause);
    }
  }
  return rename();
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
