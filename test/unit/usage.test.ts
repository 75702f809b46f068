import { appendFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LedgerFiles } from '../../electron/usage/ledger-files.ts';
import { reportOn } from '../../electron/usage/report.ts';
import { addRequests } from '../support/ledger.ts';

let folder: string;
let files: LedgerFiles;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'pier-usage-'));
  files = new LedgerFiles(folder);
});
afterEach(async () => {
  await files.flush();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

test('days are local days, when the clocks change and when the user travels', async () => {
  const moments = ['10-31T06:59', '10-31T07:00', '11-01T07:00', '11-02T07:59', '11-02T08:00'];
  addRequests(
    folder,
    moments.map((moment) => ({ at: Date.parse(`2026-${moment}Z`) })),
  );
  const daysIn = async (zone: string) => {
    vi.stubEnv('TZ', zone);
    const { days, total } = await reportOn(files, 3, new Date('2026-11-02T09:00Z'));
    return [total.requests, ...days.map(({ name, requests }) => `${name}: ${requests}`)];
  };
  expect(await daysIn('America/Los_Angeles')).toEqual([4, '2026-10-31: 1', '2026-11-01: 2', '2026-11-02: 1']);
  expect(await daysIn('Asia/Kathmandu')).toEqual([5, '2026-10-31: 2', '2026-11-01: 1', '2026-11-02: 2']);
});

test('a torn or foreign line costs that line only', async () => {
  const now = new Date('2026-06-15T12:00Z');
  const at = now.getTime();
  addRequests(folder, [{ at }, { at, input: 'many' }]);
  expect((await reportOn(files, 1, now)).total.requests).toBe(1);
  appendFileSync(join(folder, '2026-06-15.jsonl'), `null\n${'x'.repeat(1_000_000)}\n{"at":17`);
  const usage = { input: 5, output: 0, cacheRead: 0, cacheWrite: 0, cost: null };
  await files.append({ at, conversation: 'c', profile: 'p', model: '', kind: 'tool', outcome: 'completed', ...usage });
  expect((await reportOn(files, 1, now)).total).toMatchObject({ requests: 2, input: 1005, cost: 0.25, unpriced: 1 });
});

test('a renamed profile takes its earlier requests along, and a later one of its old name starts afresh', async () => {
  const now = new Date('2026-06-15T12:00Z');
  const at = now.getTime();
  addRequests(folder, [{ at: at - 86_400_000 }, { at }]);
  await files.append({ at, profile: 'work', renamedTo: 'job' });
  addRequests(folder, [{ at }, { at, profile: 'job' }]);
  await files.append({ at, profile: 'job', renamedTo: 'trade' });
  const expected = [
    { name: 'trade', requests: 3 },
    { name: 'work', requests: 1 },
  ];
  expect((await reportOn(files, 7, now)).profiles).toMatchObject(expected);
  await files.flush();
  expect((await reportOn(new LedgerFiles(folder), 7, now)).profiles).toMatchObject(expected); // From the summaries.
});

test('a gateway’s figures hold over many days, and their summaries follow the files', async () => {
  const now = new Date('2026-06-15T12:00Z');
  const timed = Array.from({ length: 100 }, (_, index) => ({
    at: now.getTime() - index * 3_600_000,
    firstTokenMs: (index + 1) * 100,
    streamingMs: index % 2 ? 2000 : 1,
  }));
  const others = [{ outcome: 'failed' }, { outcome: 'stopped', streamingMs: 9000 }, { kind: 'summary' }];
  addRequests(folder, [...timed, ...others.map((entry) => ({ at: now.getTime(), ...entry }))]);
  const report = await reportOn(files, 7, now);
  const [{ firstTokenMs, ...figures }] = report.gateways;
  expect(figures).toEqual({ name: 'acme', requests: 102, failures: 1, tokensPerSecond: 50 });
  expect(Math.abs(firstTokenMs.median / 5000 - 1)).toBeLessThan(0.01);
  expect(Math.abs(firstTokenMs.p95 / 9500 - 1)).toBeLessThan(0.01);

  const afterRestart = async () => {
    await files.flush();
    files = new LedgerFiles(folder);
    return reportOn(files, 7, now);
  };
  expect(await afterRestart()).toEqual(report);
  expect(readdirSync(join(folder, 'summaries'))).toHaveLength(5);
  writeFileSync(join(folder, 'summaries', '2026-06-14.json'), '{"revision":');
  addRequests(folder, [{ at: now.getTime() }]);
  expect((await afterRestart()).total.requests).toBe(report.total.requests + 1);
});
