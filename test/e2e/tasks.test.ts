import { readFileSync } from 'node:fs';
import { parse } from '@decimalturn/toml-patch';
import { beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { isLinux, until } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { useTrayMenu } from '../support/tray.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);
const { field, pressOn, tabTo, type } = manager;
const stored = () => parse(readFileSync(pier.app.cli.home.profileFile('p'), 'utf8'));

const SCHEMA = '{\n  "type": "string",\n  "pattern": "^\\\\S"\n}';

/** Answers with the input in capitals. */
function shout() {
  pier.gateway.script = ({ prompt }) => ({
    calls: [{ tool: 'submit_result', input: { value: /<input>\n(.*)\n/.exec(prompt)[1].toUpperCase() } }],
  });
}

beforeAll(async () => {
  await pier.app.cli.addProfile('p', pier.gateway.url);
  await manager.goTo({ section: 'profiles', id: 'p' });
});

test('an action is added, tried, removed and brought back, and rotation is set', async () => {
  const { page } = manager;
  await manager.part('Tasks');
  await pressOn('Add an action');
  await type('Shout\tPut this in capitals.');
  await field('Schema').fill('{"type": "text"}');
  await pressOn('Add action');
  await see(page.getByRole('dialog').getByRole('alert')).toContainText('The schema cannot be used');
  expect(await seriousFindings(page)).toEqual([]);
  await field('Schema').fill(SCHEMA);
  await pressOn('Add action');

  shout();
  await pressOn('Try Shout');
  await type('hello\t');
  await page.keyboard.press('Enter');
  await see(field('Result')).toHaveValue('HELLO');
  expect(await seriousFindings(page)).toEqual([]);
  await page.keyboard.press('Escape');

  await pressOn('Remove Shout');
  await pressOn('Undo');
  await tabTo('spinbutton', 'Turns');
  await type('200\t\t1.5');
  await page.keyboard.press('Enter');
  await see(page.getByText('Saved', { exact: true })).toBeVisible();
  await see(manager.button('Try Shout')).toBeVisible();
  expect(stored()).toMatchObject({
    actions: [{ name: 'Shout', prompt: 'Put this in capitals.', schema: SCHEMA }],
    rotation: { turns: 200, hours: 1.5 },
  });
  expect(await seriousFindings(page)).toEqual([]);
});

test.runIf(isLinux)(
  'the tray runs an action on the clipboard, shows the result, and copies it when asked',
  async () => {
    const { app, machine } = pier;
    const copied = () => app.inMain(({ clipboard }) => clipboard.readText());
    await app.inMain(({ clipboard, Tray }) => {
      const { setContextMenu } = Tray.prototype;
      Tray.prototype.setContextMenu = function (menu) {
        setContextMenu.call(this, menu);
        globalThis.trayLabels = menu.items.map(({ label }) => label).join();
      };
      clipboard.writeText('/quiet words');
    });
    shout();
    await useTrayMenu(machine, 'Down', 'Down', 'Down', 'Right', 'Return');
    await until('the result', () => machine.notifications.includes('/QUIET WORDS'));
    expect(await copied()).toBe('/quiet words');

    await expect.poll(() => app.inMain(() => globalThis.trayLabels)).toContain('Run on Clipboard,Result: Shout');
    await useTrayMenu(machine, 'Down', 'Down', 'Down', 'Down', 'Right', 'Return');
    await expect.poll(copied).toBe('/QUIET WORDS');
  },
);

test.runIf(isLinux)('the sandbox is switched on, given a host, and switched off', async () => {
  const { page } = manager;
  await manager.part('Sandbox');
  await tabTo('checkbox', 'Run commands and file tools in a sandbox');
  await page.keyboard.press('Space');
  await pressOn('Hosts and folders…');
  expect(stored().sandbox).toEqual({});
  await type('https://github.com');
  await pressOn('Save');
  await see(page.getByRole('dialog').getByRole('alert')).toContainText('“https://github.com” must be a host');
  await field('Allowed hosts').fill('github.com\n\n*.npmjs.org');
  await pressOn('Save');
  await see(page.getByText('github.com, *.npmjs.org', { exact: true })).toBeVisible();
  expect(stored().sandbox).toEqual({ hosts: ['github.com', '*.npmjs.org'] });
  expect(await seriousFindings(page)).toEqual([]);

  await tabTo('checkbox', 'Run commands and file tools in a sandbox');
  await page.keyboard.press('Space');
  await expect.poll(() => stored().sandbox).toBeUndefined();
});
