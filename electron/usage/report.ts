import type { UsageReport } from '../../shared/usage.ts';
import { breathe } from '../platform/breathe.ts';
import type { LedgerFiles } from './ledger-files.ts';
import { Tally } from './tally.ts';

const DAY_MS = 86_400_000;

function nameOfDay(start: number): string {
  const date = new Date(start);
  return new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate())).toISOString().slice(0, 10);
}

/** Of the last `length` local days, the one of `now` included. */
export async function reportOn(files: LedgerFiles, length: number, now: Date = new Date()): Promise<UsageReport> {
  // By the calendar, since a day on which the clocks change does not have 24 hours.
  const startOf = (index: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - length + 1 + index).getTime();
  const days = new Map(Array.from({ length }, (_, index) => [startOf(index), new Tally()]));
  const whole = new Tally();
  for (let moment = startOf(0) - (startOf(0) % DAY_MS); moment < startOf(length); moment += DAY_MS) {
    for (const [start, part] of await files.daysAround(moment)) {
      days.get(start)?.include(part);
      if (days.has(start)) whole.include(part);
    }
    await breathe(); // A year of files that were read before would otherwise make one long task.
  }
  return { ...whole.breakdown, days: [...days].map(([start, { total }]) => ({ name: nameOfDay(start), ...total })) };
}
