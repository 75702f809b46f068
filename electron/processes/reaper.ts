// A program of its own, which the watchdog becomes once Pier has died.
import { setTimeout } from 'node:timers/promises';
import { findMarked, killMarked } from './marks.ts';

/** A healthy pi leaves by itself within a second of its pipes closing, and may have a refreshed login to save. */
const GRACE_MS = 1000;

async function reap(mark: string): Promise<void> {
  if ((await findMarked(mark)).length === 0) return;
  await setTimeout(GRACE_MS);
  await killMarked(mark);
}

const [mark] = process.argv.slice(2);
if (mark) void reap(mark);
