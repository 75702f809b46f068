import { existsSync, mkdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../build/paths.ts';
import { BACKGROUND_FLAG, runtimeFlags } from '../../electron/platform/electron-flags.ts';
import { electronPath } from '../support/cli.ts';
import { editFile, isRunning } from '../support/files.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { keysOn } from '../support/keychain.ts';
import { isLinux } from '../support/machine.ts';
import { appsOn, filesOpenIn, markedOn } from '../support/processes.ts';

// What a kill leaves at points too narrow for chance to find, and starts that race.

const pier = useHeadlessPier();

async function killPier() {
  const { pid } = await pier.cli.json(['status']);
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => [pid, ...markedOn(pier.machine)].filter(isRunning)).toEqual([]);
}

function launchApp() {
  const { home, env } = pier.machine;
  const options = { cwd: home, env, extendEnv: false, reject: false, stdio: 'ignore' } as const;
  return execa(electronPath, [root, BACKGROUND_FLAG, ...runtimeFlags()], options);
}

const accountsInKeychain = async () => Object.keys(await keysOn(pier.machine)).join();

describe.runIf(isLinux)('after a kill', { timeout: 240_000 }, () => {
  let cwd: string;
  beforeAll(async () => {
    cwd = await pier.cli.addProfile('p', pier.gateway.url);
  });

  test('the next start mends torn sessions, and clears away half-written files, deleted keys and pi’s locks', async () => {
    const { cli, gateway } = pier;
    const { home } = cli;
    const { conversation: torn } = await cli.run('p', 'remember the harbour');
    const { conversation: empty } = await cli.run('p', 'hi', '--conversation', 'subject');
    await cli.json(['gateway', 'add', 'gone', '--url', gateway.url, '--model', 'm1', '--key-stdin'], {
      input: 'gone-0123456789',
    });
    await cli.json(['gateway', 'remove', 'gone']);
    expect(await accountsInKeychain()).toContain('gone/');
    await killPier();

    editFile(home.sessionFile('p', torn), (text) => text.replace(/}\n/, '\n'));
    editFile(home.sessionFile('p', empty), (text) => text.slice(0, 30));
    const halfWritten = join(home.profileFolder('p'), '.pier-saving-1-a');
    writeFileSync(halfWritten, 'form');
    const locks = [home.logins, join(home.agentDir('p'), 'settings.json')].map((file) => `${file}.lock`);
    for (const lock of locks) mkdirSync(lock, { recursive: true });
    // pi takes over a lock that has not been touched for a while, which would hide a Pier that leaves it there.
    await pier.machine.run('touch', '-d', 'tomorrow', ...locks);

    await expect
      .poll(() => cli.json(['list', 'conversations']))
      .toContainEqual(expect.objectContaining({ id: torn, cwd }));
    expect(await cli.run('p', 'again', '--conversation', torn)).toMatchObject({ status: 'completed' });
    expect(JSON.stringify(gateway.requests.at(-1).body)).toContain('remember the harbour');
    expect(await cli.run('p', 'again', '--conversation', 'subject')).toMatchObject({ status: 'completed' });
    expect(readFileSync(home.sessionFile('p', empty), 'utf8')).toContain('\n{"type":"session","version":3,');
    expect(await accountsInKeychain()).toMatch(/^p\/[^,]+$/);
    expect(existsSync(halfWritten)).toBe(false);
    await cli.exec(['quit']);
    expect(locks.filter(existsSync)).toEqual([]);
  });

  test('two apps and several commands that start at once become one Pier, and no change is lost', async () => {
    const { cli, machine } = pier;
    await killPier(); // So that they also race for the socket and the lock that it leaves.
    const apps = [launchApp(), launchApp()];
    const names = ['a', 'b', 'c'];
    await Promise.all(names.map((name) => cli.json(['profile', 'add', name, '--model', 'p/m1'])));

    expect((await cli.json(['list', 'profiles'])).map(({ name }) => name)).toEqual(expect.arrayContaining(names));
    const { pid } = await cli.json(['status']);
    await expect.poll(() => appsOn(machine)).toEqual([pid]);
    await cli.exec(['quit']);
    expect((await Promise.all(apps)).map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  });

  test('a launch leaves the killed Pier’s lock alone while another launch is asking for it', async () => {
    const { cli } = pier;
    await killPier();
    const lockHolder = () => readlinkSync(join(cli.home.chromium, 'SingletonLock'));
    const killed = lockHolder();
    const otherLaunch = new DatabaseSync(cli.home.launchGate);
    otherLaunch.exec('BEGIN EXCLUSIVE');
    const { pid } = launchApp();
    await expect.poll(() => filesOpenIn(pid)).toContain(cli.home.launchGate);
    expect(lockHolder()).toBe(killed);

    otherLaunch.close();
    await expect.poll(lockHolder).toMatch(new RegExp(`-${pid}$`));
    expect(await cli.json(['status'])).toMatchObject({ pid });
  });
});
