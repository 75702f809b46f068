import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { piPath } from '../support/pis.ts';
import { startSubscription } from '../support/subscription.ts';

const pier = useHeadlessPier();
let vendor: Awaited<ReturnType<typeof startSubscription>>;

beforeAll(async () => {
  vendor = await startSubscription(pier.gateway.url);
  pier.machine.folder('user', { 'harbour.js': vendor.extension });
  pier.machine.folder('pier/gateways', { 'harbour.json': '{"credentials": "pi", "models": [{"id": "tug"}]}' });
});
beforeEach(() => void vendor.grants.splice(0));
afterAll(() => vendor.close());

async function addProfile(name: string, fields = {}) {
  await pier.cli.json(['profile', 'add', name, '--model', 'harbour/tug']);
  pier.cli.editProfile(name, { extensions: ['~/harbour.js'], ...fields });
  await pier.cli.trust(name);
}

const loginsOf = (name: string) => join(pier.cli.home.agentDir(name), 'auth.json');

describe.runIf(isLinux)('a sign-in whose refresh token works once', () => {
  test('is shared by two profiles that refresh at the same time, and neither is signed out', async () => {
    const { cli, gateway, machine } = pier;
    for (const name of ['one', 'two']) await addProfile(name);
    machine.folder('pier/logins', { 'auth.json': vendor.expired() });
    // The first refresh is held until the other pi needs the token too.
    vendor.beforeRefresh = () =>
      until('both turns', async () => (await cli.processes()).filter(({ state }) => state === 'working').length === 2);

    const results = await Promise.all(['one', 'two'].map((name) => cli.run(name, 'hi')));
    expect(results.map(({ status }) => status)).toEqual(['completed', 'completed']);
    expect(vendor.grants).toEqual(['refreshed']);
    expect(gateway.requests.map(({ headers }) => headers.authorization)).toEqual([
      'Bearer access-1',
      'Bearer access-1',
    ]);
    vendor.beforeRefresh = async () => {};
  });

  test('is kept from a pi that would refresh it twice, which is explained', async () => {
    const { cli } = pier;
    await addProfile('old', { pi: piPath('1.0.3') });
    const { stderr, exitCode } = await cli.exec(['run', '--profile', 'old', 'hi']);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/1\.0\.3: It cannot share a sign-in safely.*“old” is not signed in to “harbour”/s);
    expect(lstatSync(loginsOf('old')).isSymbolicLink()).toBe(false);
  });

  test('that a profile has of its own waits while it shares, and is never copied', async () => {
    const { cli, gateway, machine } = pier;
    await addProfile('second-account', { logins: 'own' });
    const own = JSON.stringify({
      harbour: { type: 'oauth', access: 'mine', refresh: 'r', expires: Date.now() + 3_600_000 },
    });
    machine.folder('pier/profiles/second-account/agent', { 'auth.json': own });
    for (const logins of ['own', 'shared', 'own']) {
      cli.editProfile('second-account', { logins });
      await cli.run('second-account', 'hi');
    }
    expect(gateway.requests.map(({ headers }) => headers.authorization)).toEqual([
      'Bearer mine',
      'Bearer access-1',
      'Bearer mine',
    ]);
    expect(readFileSync(cli.home.logins, 'utf8')).not.toContain('mine');
  });

  test.each([
    ['1.11.0', 'completed', ['refreshed']],
    ['1.0.3', 'failed', []],
  ])('of the user’s own pi %s is shared only if that is safe', async (lastChangelogVersion, status, grants) => {
    const { cli, machine } = pier;
    const name = `follows-${lastChangelogVersion}`;
    machine.folder('pier/logins', { 'auth.json': '{}' });
    machine.folder('user/.pi/agent', {
      'auth.json': vendor.expired(),
      'settings.json': JSON.stringify({ lastChangelogVersion }),
    });
    await addProfile(name, { follow_pi: true });
    expect((await cli.run(name, 'hi')).status).toBe(status);
    expect(vendor.grants).toEqual(grants);
    expect(readFileSync(join(machine.home, '.pi/agent/auth.json'), 'utf8').includes('stale')).toBe(status === 'failed');
  });

  test('is Pier’s where the user’s own pi has only keys, which stay out of the agent dir', async () => {
    const { cli, machine } = pier;
    machine.folder('pier/logins', { 'auth.json': vendor.expired() });
    machine.folder('user/.pi/agent', {
      'auth.json': JSON.stringify({ other: { type: 'api_key', key: 'auth-key-0123456789' } }),
      'settings.json': JSON.stringify({
        lastChangelogVersion: '1.11.0',
        search: { apiKey: 'settings-key', apiKeys: ['settings-key'], toggleKey: 'ctrl+k', maxTokens: '100' },
      }),
    });
    await addProfile('keyed', { follow_pi: true });
    expect((await cli.run('keyed', 'hi')).status).toBe('completed');
    expect(readFileSync(loginsOf('keyed'), 'utf8')).not.toContain('auth-key');
    const { search } = JSON.parse(readFileSync(join(cli.home.agentDir('keyed'), 'settings.json'), 'utf8'));
    expect(search).toEqual({ apiKeys: [], toggleKey: 'ctrl+k', maxTokens: '100' });
  });

  test('that has ended is named', async () => {
    pier.machine.folder('pier/logins', { 'auth.json': vendor.expired().replace(/refresh-\d+/, 'spent') });
    expect((await pier.cli.run('one', 'hi')).error).toContain('The sign-in to “harbour” has ended');
  });
});
