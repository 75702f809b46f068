import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Home, makePrivateFolder } from './home.ts';

const MAX_BYTES = 1024 * 1024;

/** Records a bug. Expected failures go to the user as problems instead. */
export type Log = (error: unknown) => void;

export function openLog(home: Home, redact: (text: string) => string): Log {
  const path = join(home.logs, 'pier.log');
  return (error) => {
    const entry = `${new Date().toISOString()} ${redact(error instanceof Error ? String(error.stack) : String(error))}\n`;
    try {
      makePrivateFolder(home.logs);
      appendFileSync(path, entry, { mode: 0o600 });
      if (statSync(path).size > MAX_BYTES) renameSync(path, `${path}.1`);
    } catch {
      process.stderr.write(entry);
    }
  };
}
