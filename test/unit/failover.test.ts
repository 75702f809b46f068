import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { gaugesFor, isReached, refusalFor } from '../../electron/budgets/limits.ts';
import { causeOf } from '../../electron/failover/causes.ts';
import { Outages } from '../../electron/failover/outages.ts';
import { LedgerFiles } from '../../electron/usage/ledger-files.ts';
import { Today } from '../../electron/usage/today.ts';

afterEach(() => void vi.useRealTimers());

test('a failing model is tried again after a rest that doubles, and starts afresh once it has answered', () => {
  vi.useFakeTimers();
  const outages = new Outages();
  const restOf = () => {
    for (const _turn of [1, 2, 3]) outages.note('g/m', 'down');
    let seconds = 0;
    for (; outages.of('g/m'); seconds++) vi.advanceTimersByTime(1000);
    return seconds;
  };
  expect(Array.from({ length: 6 }, restOf)).toEqual([10, 20, 40, 80, 120, 120]);
  outages.end('g/m');
  expect(restOf()).toBe(10);
});

test.each([
  ['400 {"error":{"message":"Your credit balance is too low to access the API."}}', false, 'quota'],
  ['You have hit your usage limit. Try again in 40 min.', false, 'quota'],
  ['529 {"type":"overloaded_error"}', true, 'down'],
  ['Request timed out.', true, 'silent'],
  ['404 {"error":{"message":"The model does not exist"}}', false, 'unusable'],
  ['422 {"error":{"message":"internal error in your schema"}}', true, 'refused'],
  ['Provider finish_reason: content_filter', false, 'refused'],
])('the cause of %s', (error, isRetryable, cause) => {
  expect(causeOf({ model: 'g/m', error, isRetryable })).toBe(cause);
});

test('of a profile’s limit and a turn’s, the lower holds and the next step names it', () => {
  const used = { daily: { cost: 0, tokens: 0 }, run: { cost: 0.1 + 0.7, tokens: 5 } };
  const reached = gaugesFor({ run_cost: 2, run_tokens: 5 }, { run_cost: 0.8, run_tokens: 9 }, used).filter(isReached);
  expect(reached.map((gauge) => refusalFor(gauge, 'p').place.section)).toEqual(['schedules', 'profiles']);
});

test('the day’s count ends at local midnight', async ({ onTestFinished }) => {
  const folder = mkdtempSync(join(tmpdir(), 'pier-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2027, 0, 4, 23, 59) });
  const files = new LedgerFiles(folder);
  const amounts = { input: 1, output: 2, cacheRead: 3, cacheWrite: 4, cost: 0.5 };
  await files.append({
    at: Date.now(),
    conversation: '',
    profile: 'p',
    model: 'g/m',
    kind: 'reply',
    outcome: 'completed',
    ...amounts,
  });
  const today = new Today(files);
  expect(await today.of('p')).toEqual({ cost: 0.5, tokens: 10 });
  vi.setSystemTime(new Date(2027, 0, 5, 0, 1));
  expect(await today.of('p')).toEqual({ cost: 0, tokens: 0 });
  await files.flush();
});
