import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../../electron/usage/entry.ts';

const PLAIN: Omit<Entry, 'at'> = {
  ...{ conversation: '6f1c2d9e-0b7a-4c55-9d1e-3a8f5b2c7e40', profile: 'work', model: 'acme/large' },
  ...{ kind: 'reply', outcome: 'completed', input: 1000, output: 100, cacheRead: 0, cacheWrite: 0, cost: 0.25 },
};

/** Adds past requests to a ledger, as an earlier Pier would have left them. */
export function addRequests(folder: string, entries: (Partial<Entry> & { at: number })[]) {
  mkdirSync(folder, { recursive: true });
  for (const [day, group] of Map.groupBy(entries, ({ at }) => new Date(at).toISOString().slice(0, 10)))
    appendFileSync(
      join(folder, `${day}.jsonl`),
      group.map((entry) => `${JSON.stringify({ ...PLAIN, ...entry })}\n`).join(''),
    );
}
