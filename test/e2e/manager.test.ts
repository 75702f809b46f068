import type { Page } from '@playwright/test';
import { beforeAll, expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { seriousFindings } from '../support/axe.ts';
import { bash, calling, read, write } from '../support/gateway.ts';
import { isLinux } from '../support/machine.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();

let manager: Page;
beforeAll(async () => {
  await pier.app.cli.addProfile('main', pier.gateway.url, { permissions: 'edit', files: { 'note.txt': 'a note' } });
  manager = await pier.app.openManager();
});

const click = (name: string | RegExp) => manager.getByRole('button', { name, exact: true }).click();

test('a conversation reads the same live and from its file, and carries on in its mode', async () => {
  const { app, gateway, machine } = pier;
  gateway.script = calling(read('note.txt'), write('b.txt'), bash('false'));
  await app.startOn('main');
  await app.send('Do three things');
  await see(app.quick.getByRole('button', { name: 'Allow' })).toBeEnabled();
  expect(await seriousFindings(app.quick)).toEqual([]);
  await app.quick.keyboard.press('ControlOrMeta+l');
  expect(await seriousFindings(app.quick)).toEqual([]);
  await app.quick.keyboard.press('ControlOrMeta+,');
  await click('Allow');
  await see(manager.getByRole('button', { name: 'Copy' })).toBeVisible();
  await app.showQuick();
  await app.quick.keyboard.press('Escape'); // The picker.
  await app.quick.keyboard.press('ArrowUp');
  await see(app.quick.getByRole('log')).toBeVisible();
  await app.pick('e', 'deny');
  const live = await manager.getByRole('log').innerHTML();
  expect(await seriousFindings(manager)).toEqual([]);
  if (!isLinux) return;

  await app.quit();
  pier.app = await App.launch(machine);
  manager = await pier.app.openManager();
  await click(/^Do three things/);
  await expect.poll(() => manager.getByRole('log').innerHTML()).toBe(live);
  expect((await pier.app.cli.processes()).filter(({ state }) => state === 'idle')).toEqual([]);

  gateway.script = calling(write('c.txt'));
  await manager.getByRole('textbox', { name: 'Prompt' }).fill('And a fourth');
  await manager.keyboard.press('Enter');
  await see(manager.getByRole('log')).toContainText('may only read'); // Still `deny`, not the profile's `edit`.
});
