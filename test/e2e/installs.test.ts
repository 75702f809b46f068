import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { seriousFindings } from '../support/axe.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { Machine } from '../support/machine.ts';
import { BUILT_IN_PI, PI_PACKAGE } from '../support/pis.ts';
import { fakePi, placePi, type Registry, startRegistry } from '../support/registry.ts';
import { see } from '../support/windowed.ts';

const CHANGELOG = `# Changelog

## [9.1.0] - 2027-01-02

### Added

- A **faster** start, and \`--quiet\`
- <img src=x onerror=alert(1)>

## [9.0.0] - 2027-01-01

- A new parser

## [${BUILT_IN_PI}] - 2026-12-21

- Old news
`;

let machine: Machine;
let registry: Registry;
let gateway: Gateway;
let app: App;
let page: Page;

const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
const row = (version: string, detail = '') => button(new RegExp(`^pi ${version} .*${detail}`));
const onDisk = () => readdirSync(app.cli.home.installs);

async function pressWithKeys(target: Locator) {
  await see(target).toBeVisible();
  for (let tabs = 0; tabs < 40 && !(await target.evaluate((node) => node === document.activeElement)); tabs++)
    await page.keyboard.press('Tab');
  await see(target).toBeFocused();
  await page.keyboard.press('Enter');
}

async function expectAccessible() {
  expect(await seriousFindings(page)).toEqual([]);
}

beforeAll(async () => {
  machine = await Machine.start({ display: true });
  [registry, gateway] = await Promise.all([startRegistry(machine), startGateway()]);
  await registry.publishPi('1.0.3');
  await registry.publishPi('9.1.0', { 'CHANGELOG.md': CHANGELOG });
  machine.folder(`user/.bun/install/global/node_modules/${PI_PACKAGE}`, fakePi('0.80.0', ''));
  machine.env.PI_OFFLINE = ''; // So that Pier looks for a new release, in the registry above.
  app = await App.launch(machine);
  await app.cli.addProfile('work', gateway.url);
  page = await app.openManager();
});
beforeEach(() => registry.reset());
afterAll(async () => {
  await app.quit();
  registry.close();
  gateway.close();
  await machine.stop();
});

test('by keyboard alone: a new release is read about, installed, made the default, and gone back from', async () => {
  await pressWithKeys(button('Installs'));
  await see(row(BUILT_IN_PI, 'Built in')).toContainText('Default');
  await see(row('9.1.0', 'Not installed')).toBeVisible();
  await pressWithKeys(row(BUILT_IN_PI, 'Built in'));
  await page.keyboard.press('ArrowUp');
  const changelog = page.getByRole('region', { name: 'Changelog' });
  await see(changelog.locator('strong')).toHaveText('faster');
  await see(changelog).toContainText('<img src=x');
  await pressWithKeys(changelog.locator('summary', { hasText: '9.0.0' }));
  await see(changelog).toContainText('A new parser');
  await see(changelog).not.toContainText(BUILT_IN_PI);
  expect(onDisk()).toEqual([]);
  await expectAccessible();

  await pressWithKeys(button('Install'));
  await see(row('9.1.0', 'Installed by Pier')).toBeVisible();
  await see(row(BUILT_IN_PI, 'Built in')).toContainText('Default');
  const runsNewOne = async () => {
    expect(await app.cli.run('work', 'hello')).toMatchObject({ status: 'completed' });
    return /installs[\\/]+9\.1\.0/.test(JSON.stringify(gateway.requests.at(-1)));
  };
  await pressWithKeys(button('Make default'));
  await see(row('9.1.0')).toContainText('Default');
  expect(await runsNewOne()).toBe(true);
  await expectAccessible();

  await pressWithKeys(button(`Go back to ${BUILT_IN_PI}`));
  await see(row(BUILT_IN_PI, 'Built in')).toContainText('Default');
  expect(await runsNewOne()).toBe(false);
});

test('a download keeps its progress across pages and a reload, can be cancelled, and names its failure', async () => {
  const start = async () => {
    await button('New install').click();
    await page.getByLabel('Version').selectOption('1.0.3');
    await expectAccessible();
    await button('Install').click();
  };
  registry.hold();
  await start();
  await see(page.getByRole('progressbar')).toHaveAttribute('aria-valuetext', 'Downloading packages: 1 of 2');
  await button('Settings').click();
  await see(button(/^Hotkey/)).toBeVisible();
  await page.reload();
  await button('Installs').click();
  await row('1.0.3', 'Downloading packages: 1 of 2').click();
  await see(page.getByRole('progressbar')).toBeVisible();
  await expectAccessible();
  await button('Cancel').click();
  await see(row('1.0.3')).toHaveCount(0);
  expect(onDisk()).not.toContainEqual(expect.stringMatching(/^(\.|1\.0\.3)/));

  registry.alterTarball = (tarball) => Buffer.concat([tarball, Buffer.alloc(512)]);
  await start();
  await see(page.getByRole('alert')).toContainText('was damaged');
  await expectAccessible();
  registry.reset();
  await button('Try again').click();
  await see(page.getByText('It cannot share a sign-in safely')).toBeVisible();
});

test('removing an install names the profiles that pin it, and can be undone', async () => {
  await app.cli.json(['install', '1.0.3']);
  await app.cli.json(['profile', 'add', 'legacy', '--model', 'work/m1', '--pi', '1.0.3']);
  await row('1.0.3', 'Installed by Pier').click();
  await see(page.getByRole('definition').getByRole('button')).toHaveText('legacy');
  await expectAccessible();
  await button('Remove').click();
  await see(page.getByRole('alert')).toContainText('Removed pi 1.0.3. It is still pinned by legacy');
  expect(onDisk()).not.toContain('1.0.3');
  await button('Undo').click();
  await see(row('1.0.3', 'Installed by Pier')).toBeVisible();
  expect(await app.cli.run('legacy', 'hello')).toMatchObject({ status: 'completed' });
});

test('a path is checked before it is added, and forgetting it leaves its files', async () => {
  const script = placePi(join(machine.home, 'my tools', 'pi'), '1.0.4');
  await button('New install').click();
  await page.getByLabel('Path').fill('~/my tools');
  await page.keyboard.press('Enter');
  await see(page.getByRole('alert')).toContainText('There is no pi at');
  await page.getByLabel('Path').fill('~/my tools/pi');
  await page.keyboard.press('Enter');
  await see(row('1.0.4', 'Added by path')).toHaveAttribute('aria-current', 'true');
  await button('Forget').click();
  await see(row('1.0.4')).toHaveCount(0);
  expect(existsSync(script)).toBe(true);
});

test('a found pi that is too old says why, and can be neither chosen nor removed', async () => {
  await row('0.80.0', 'Installed by Bun').click();
  await see(page.getByRole('alert')).toContainText('Pier needs 0.84.0 or later');
  await see(button(/^(Make default|Remove|Forget)$/)).toHaveCount(0);
  await expectAccessible();
});
