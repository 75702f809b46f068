import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { seriousFindings } from '../support/axe.ts';
import { editFile } from '../support/files.ts';
import { isLinux, Machine } from '../support/machine.ts';
import { useTrayMenu } from '../support/tray.ts';
import { see } from '../support/windowed.ts';

let machine: Machine;
let app: App;
let page: Page;

async function launch() {
  app = await App.launch(machine);
  page = await app.openManager();
  await page.emulateMedia({ colorScheme: null }); // Playwright would otherwise force the light one.
  await page.getByRole('button', { name: 'Settings' }).click();
}

/** As a terminal or a desktop would run it: with no PIER_HOME of its own. */
function runOutside(file: string, args: string[], options: object) {
  const { PIER_HOME, ...env } = machine.env;
  return execa(file, args, { extendEnv: false, ...options, env: { ...env, PATH: '/nowhere' } });
}

beforeAll(async () => {
  machine = await Machine.start({ display: true });
  if (isLinux) machine.env.PIER_HOME = machine.folder('my "Pier\'s" 100% $home\\');
  await launch();
});
afterAll(async () => {
  await app.cli.exec(['quit']);
  await machine.stop();
});

test('by keyboard alone: the theme applies at once and after a restart, and update checks go off', async () => {
  const isDark = () => page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches);
  await page.getByRole('button', { name: /^Hotkey/ }).focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  await see(page.getByRole('radio', { name: 'Light' })).toBeChecked();
  await expect.poll(isDark).toBe(false);
  await page.keyboard.press('ArrowRight');
  await see(page.getByRole('radio', { name: 'Dark' })).toBeChecked();
  await expect.poll(isDark).toBe(true);

  const updates = () => page.getByRole('switch', { name: 'Tell me of new pi versions' });
  await see(updates()).toBeChecked();
  for (const key of ['Tab', 'Tab', 'Tab', 'Space']) await page.keyboard.press(key);
  await see(updates()).not.toBeChecked();

  await app.quit();
  await launch();
  await see(updates()).not.toBeChecked();
  await expect.poll(isDark).toBe(true);
  expect(await seriousFindings(page)).toEqual([]);
});

describe.runIf(isLinux)('on a real desktop', () => {
  const command = () => join(machine.home, '.local', 'bin', 'pier');

  test('`pier` goes on the PATH, works with no Node, and never replaces another’s', async () => {
    const place = () => page.getByRole('button', { name: 'Put pier on the PATH' }).click();
    mkdirSync(dirname(command()), { recursive: true });
    writeFileSync(command(), 'theirs');
    await place();
    await see(page.getByRole('alert')).toContainText('Pier did not write it');
    expect(readFileSync(command(), 'utf8')).toBe('theirs');

    rmSync(command());
    await place();
    await see(page.getByRole('status')).toContainText(`${command()}. That folder is not on your PATH`);
    expect(await seriousFindings(page)).toEqual([]);
    const { stdout } = await runOutside(command(), ['status', '--no-start', '--json'], {});
    expect(JSON.parse(stdout).home).toBe(app.cli.home.path);

    machine.folder('user', { '.profile': 'PATH="$HOME/.local/bin:$PATH"\n' });
    await useTrayMenu(machine, 'Up', 'Up', 'Up', 'Return');
    await expect.poll(() => machine.notifications).toContain('pier is on the PATH');
  });

  test('start at login writes an entry that starts this home in the background', async () => {
    const toggle = page.getByRole('switch', { name: 'Start at login' });
    const folder = join(machine.home, '.config', 'autostart');
    for (const isOn of [true, false, true]) {
      await toggle.click();
      await see(toggle).toBeChecked({ checked: isOn });
      expect(readdirSync(folder)).toHaveLength(Number(isOn));
    }
    const entry = join(folder, readdirSync(folder)[0]);
    await app.quit();

    await runOutside('/usr/bin/gio', ['launch', entry], { stdio: 'ignore' });
    const { client, close } = await app.cli.link();
    expect((await client.read('status')).home).toBe(app.cli.home.path);
    expect((await machine.run('xdotool', 'search', '--onlyvisible', '--name', 'Pier')).stdout).toBe('');
    expect((await client.read('settings')).startsAtLogin).toBe(true);
    editFile(entry, (text) => `${text}Hidden=true\n`);
    expect((await client.read('settings')).startsAtLogin).toBe(false);
    close();
  });
});
