import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { Home } from '../../electron/home/home.ts';
import { openSettings } from '../../electron/home/preferences.ts';
import type { SendUpstream } from '../../electron/secrets/upstream.ts';
import { readFeed } from '../../electron/updates/feed.ts';
import { Updates } from '../../electron/updates/updates.ts';
import { ReleaseFeed } from '../support/release-feed.ts';

const HOUR_MS = 3_600_000;
const root = mkdtempSync(join(tmpdir(), 'pier-updates-'));
const feed = new ReleaseFeed();
const send = vi.fn<SendUpstream>(async ({ url, headers, signal }) => {
  const { status, body } = await fetch(url, { headers, signal });
  return { status, body, headers: {} };
});

function open(name: string, version: string, variables = {}) {
  const home = new Home(join(root, name));
  const settings = openSettings(home);
  const environment = { read: vi.fn(async () => variables) };
  return { settings, environment, updates: new Updates({ home, settings, environment, send }, feed.url, version) };
}

beforeAll(() => feed.listen());
afterEach(() => {
  vi.useRealTimers();
  send.mockClear();
});
afterAll(() => {
  feed.close();
  rmSync(root, { recursive: true });
});

test.each([
  ['v0.10.0', '0.9.0', '0.10.0'],
  ['1.0.0', '1.0.0-beta.2', '1.0.0'],
  ['v1.0.0-beta.2', '1.0.0', undefined],
  ['v1.0.0', '1.0.0', undefined],
  ['v0.9.0', '0.10.0', undefined],
])('the tag %s, to Pier %s, is news of %s', async (tag, version, newer) => {
  feed.publish(tag);
  expect((await open('versions', version).updates.check())?.version).toBe(newer);
});

test('it asks once a day across restarts, keeps quiet about a failure, and asks nothing while off or offline', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'setInterval', 'Date'] });
  feed.publish('v2.0.0');
  const { updates, settings, environment } = open('daily', '1.0.0');
  const offline = open('offline', '1.0.0', { PI_OFFLINE: '1' });
  expect(send).not.toHaveBeenCalled();
  const heard = new Promise((resolve) => updates.changed.subscribe(() => updates.state.newer && resolve(null)));
  vi.advanceTimersByTime(60_000);
  await heard;
  expect(offline.environment.read).toHaveBeenCalled();

  vi.clearAllTimers();
  const restarted = open('daily', '1.0.0');
  expect(restarted.updates.state.newer?.version).toBe('2.0.0');
  await vi.advanceTimersByTimeAsync(23 * HOUR_MS);
  await settings.update(() => ({ checksForPierUpdates: false }));
  expect(restarted.updates.state).toEqual({ isOn: false });
  await vi.advanceTimersByTimeAsync(48 * HOUR_MS);
  expect(restarted.environment.read).not.toHaveBeenCalled();
  expect(environment.read).toHaveBeenCalledOnce();
  expect(send).toHaveBeenCalledOnce();

  await settings.update(() => ({ checksForPierUpdates: true }));
  const failed = new Promise((resolve) =>
    send.mockImplementationOnce(({ signal }) => {
      signal.onabort = resolve;
      return Promise.reject(new Error('net::ERR_INTERNET_DISCONNECTED'));
    }),
  );
  vi.advanceTimersByTime(HOUR_MS);
  await failed;
  expect(restarted.updates.state.newer?.version).toBe('2.0.0');
  expect(open('daily', '2.0.0').updates.state).toEqual({ isOn: true });
});

test('a bad feed is named for what it is', async () => {
  const release = (fields: object) => JSON.stringify({ tag_name: 'v2.0.0', html_url: feed.url, ...fields });
  for (const [status, text, fault] of [
    [404, '', 'has no release (404)'],
    [403, release({}), 'answered with the status 403'],
    [200, '<html>', 'did not send a release as JSON'],
    [200, 'null', 'did not send a release as JSON'],
    [200, release({ tag_name: 'nightly' }), 'has no version'],
    [200, release({ html_url: 'file:///setup.exe' }), 'has no https link'],
    [200, release({ html_url: 'http://pier.invalid/' }), 'has no https link'],
    [200, release({ body: 'x'.repeat(2 ** 20) }), 'sent more than 1 MB'],
  ] as const) {
    feed.answer = (response) => response.writeHead(status).end(text);
    await expect(readFeed(send, feed.url)).rejects.toThrow(fault);
  }
  feed.answer = (response) => response.write('{');
  await expect(readFeed(send, feed.url, 50)).rejects.toThrow('took more than 0.05 seconds');

  const never = vi.fn();
  for (const address of ['http://pier.invalid/latest', 'latest'])
    await expect(readFeed(never, address)).rejects.toThrow('not an https address');
  expect(never).not.toHaveBeenCalled();
});
