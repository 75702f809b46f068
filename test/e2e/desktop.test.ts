import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../build/paths.ts';
import { runtimeFlags } from '../../electron/platform/electron-flags.ts';
import { App } from '../support/app.ts';
import { Cli, electronPath } from '../support/cli.ts';
import { calling, holding, write } from '../support/gateway.ts';
import { isLinux, until } from '../support/machine.ts';
import { useTrayMenu } from '../support/tray.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();

beforeAll(async () => {
  await pier.app.cli.addProfile('alpha', pier.gateway.url);
  await pier.app.cli.addProfile('beta', pier.gateway.url);
});

test('tests can read a main process that is busy collecting garbage', async ({ onTestFinished }) => {
  const { app } = pier;
  await app.inMain(() => {
    process.getBuiltinModule('v8').setFlagsFromString('--expose-gc');
    const collect = process.getBuiltinModule('vm').runInNewContext('gc');
    globalThis.busywork = setInterval(() => {
      Array.from({ length: 200_000 }, () => ({}));
      collect();
    });
  });
  onTestFinished(() => app.inMain(() => void clearInterval(globalThis.busywork)));
  for (let round = 0; round < 20; round++) expect(await app.isQuickShown()).toBe(false);
});

test('pier quick toggles the quick prompt, which has a spare ready', async () => {
  const { app } = pier;
  await app.cli.spare('alpha');
  for (const isShown of [true, false]) {
    await app.cli.exec(['quick']);
    await expect.poll(() => app.isQuickShown()).toBe(isShown);
  }
});

describe.runIf(isLinux)('on a real desktop', () => {
  test('the tray chooses the profile, shows the state, and leads to a turn that needs the user', async () => {
    const { app, gateway, machine } = pier;
    await app.inMain(({ Tray }) => {
      const { setImage } = Tray.prototype;
      Tray.prototype.setImage = function (path) {
        globalThis.trayIcon = path;
        setImage.call(this, path);
      };
    });
    const icon = () => app.inMain(() => /tray-(.*)\.png/.exec(globalThis.trayIcon)?.[1]);
    await useTrayMenu(machine, 'Down', 'Down', 'Right', 'Down', 'Return');
    await see(app.quick.getByRole('button', { name: 'Profile: beta' })).toBeAttached();

    const working = Promise.withResolvers();
    gateway.script = (request) => working.promise.then(() => calling(write('a.txt'))(request));
    await app.showQuick();
    await app.send('go');
    await expect.poll(icon).toBe('working');
    await app.quick.keyboard.press('Control+N');
    await app.hideQuick();
    working.resolve();
    await expect.poll(icon).toBe('needs-you');

    await useTrayMenu(machine, 'Down', 'Down', 'Down', 'Return');
    await until('the quick prompt', () => app.isQuickShown());
    await app.quick.getByRole('button', { name: 'Refuse' }).click();
    await expect.poll(icon).toBe('idle');
    await app.hideQuick();
  });

  test('launching Pier again shows the manager of the one instance', async () => {
    const flags = runtimeFlags().filter((flag) => !flag.startsWith('--ozone'));
    await execa(electronPath, [root, ...flags], { env: pier.machine.env, extendEnv: false });
    await see((await pier.app.page('manager')).getByRole('navigation')).toBeVisible();
  });

  test('a hotkey that is taken is named, and another can be chosen', async ({ onTestFinished }) => {
    // A Pier with another home on the same desktop finds the hotkey taken by the first.
    const { machine } = pier;
    const other = Object.assign(Object.create(machine), {
      env: { ...machine.env, PIER_HOME: machine.folder('other-home') },
    });
    const app = await App.launch(other, { background: false });
    onTestFinished(() => app.quit());
    const manager = await app.page('manager');
    await see(manager.getByRole('alert')).toContainText('The hotkey Control+Alt+Space is taken');
    await expect.poll(() => machine.notifications).toContain('Pier has no hotkey');

    await manager.getByRole('button', { name: 'Open settings' }).click();
    await manager.getByRole('button', { name: /^Hotkey/ }).click();
    await manager.keyboard.press('Control+C');
    await see(manager.getByText('is one that other apps need')).toBeVisible();
    await manager.getByRole('button', { name: /^Hotkey/ }).click();
    await manager.keyboard.press('Control+Shift+K');
    await see(manager.getByRole('alert')).toHaveCount(0);
    await expect.poll(async () => (await new Cli(other).json(['status'])).problems).toEqual([]);
    await see(manager.getByRole('button', { name: 'Hotkey: Ctrl+Shift+K' })).toBeVisible();
    expect(readFileSync(app.cli.home.settings, 'utf8')).toContain('Control+Shift+K');
    await machine.xdotool('key', 'ctrl+shift+k');
    await until('the quick prompt', () => app.isQuickShown());
  });

  test('quitting while a turn runs asks first', async () => {
    const { app, gateway, machine } = pier;
    gateway.script = holding().script;
    await app.startOn('alpha');
    await app.send('go');
    await see(app.quick.getByRole('log')).toContainText('First part.');
    await app.hideQuick();
    const question = () => machine.run('xdotool', 'search', '--onlyvisible', '--name', 'Quit Pier');
    const quitAndAnswer = async (...keys: string[]) => {
      await useTrayMenu(machine, 'Up', 'Return');
      const id = await until('the question', async () => (await question()).stdout);
      await machine.xdotool('windowactivate', '--sync', id, 'key', ...keys);
      await until('the question to close', async () => (await question()).failed);
    };

    await quitAndAnswer('Return');
    expect((await app.cli.json(['list', 'conversations']))[0].state).toBe('working');
    await Promise.all([app.closed(), quitAndAnswer('Tab', 'Return')]);
    expect(gateway.requests[0].left.aborted).toBe(true);
  });
});
