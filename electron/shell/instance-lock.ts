import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { app } from 'electron';
import { type Home, makePrivateFolder } from '../home/home.ts';
import type { Launches } from './launches.ts';

/** Longer than the 20 s for which Chromium waits on a Pier that does not answer. */
const MAX_WAIT_MS = 30_000;

/** SQLite's is the only lock in Node that the system lets go of when its holder is killed. Nothing is written. */
function holdGate(path: string): DatabaseSync | undefined {
  let gate: DatabaseSync | undefined;
  try {
    makePrivateFolder(dirname(path));
    gate = new DatabaseSync(path, { timeout: MAX_WAIT_MS });
    gate.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch {
    // A failing disk must not keep a launch from reaching the Pier that runs.
  }
  return gate;
}

/**
 * Whether this is the home's only Pier. If not, the other one has been told of the launch.
 *
 * Launches ask one at a time. Two that found a killed Pier's lock together would both delete it, the later one deleting
 * the earlier one's new lock instead, and both would run.
 */
export function takeInstanceLock(home: Home, launches: Launches): boolean {
  app.setPath('userData', home.chromium); // Chromium keeps the lock there, so each home has its own.
  const gate = holdGate(home.launchGate);
  const isOnly = app.requestSingleInstanceLock(launches.own);
  gate?.close();
  return isOnly;
}
