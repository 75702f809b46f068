import { appendFileSync, renameSync, statSync, write } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PierError } from '../../shared/problem.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { framesIn, outlineFault } from '../diagnostics/faults.ts';
import { type Home, makePrivateFolder } from './home.ts';

const MAX_BYTES = 1024 * 1024;
const MAX_ENTRY = 4000;

/** A string is something that happened, in Pier's own words. Anything else is an error that nobody expected. */
export type Log = (event: unknown) => void;

/** The older first. */
function logFiles(home: Home): [string, string] {
  const path = join(home.logs, 'pier.log');
  return [`${path}.1`, path];
}

function describe(event: unknown): string {
  if (typeof event === 'string') return `INFO ${event}`;
  if (event instanceof PierError) return `ERROR ${outlineFault(event.problem.message, event.problem.details)}`;
  return `ERROR ${outlineFault(String(event), event instanceof Error ? event.stack : '')}`;
}

export function openLog(home: Home, redact: (text: string) => string): Log {
  const [older, path] = logFiles(home);
  return (event) => {
    // Cut last, since half a key is not recognised. The first cut only bounds the work.
    const text = redact(describe(event).slice(0, MAX_ENTRY * 4)).slice(0, MAX_ENTRY);
    const entry = `${new Date().toISOString()} ${revealHidden(text)}\n`;
    try {
      makePrivateFolder(home.logs);
      appendFileSync(path, entry, { mode: 0o600 });
      if (statSync(path).size > MAX_BYTES) renameSync(path, older);
    } catch {
      // Not `process.stderr`: it may be on the same full disk, and its error would be logged in turn, for ever.
      write(2, entry, () => {});
    }
  };
}

/** The last entries. Those of an older Pier have no level and may quote anything, so they are left out. */
export async function readLogTail(home: Home, count: number): Promise<string[]> {
  const texts = await Promise.all(logFiles(home).map((path) => readFile(path, 'utf8').catch(() => '')));
  return texts
    .join('')
    .split(/^(?=\d{4}-[\d:.T-]+Z )/m)
    .filter((entry) => /^\S+ (INFO|ERROR) /.test(entry))
    .slice(-count)
    .map((entry) => [entry.split('\n', 1), framesIn(entry)].flat().join('\n'));
}
