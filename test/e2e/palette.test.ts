import { mkdirSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { holding } from '../support/gateway.ts';
import { useManager } from '../support/manager.ts';
import { startTurn } from '../support/turn.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const CONVERSATIONS = 5000;

const pier = useWindowedPier();
const manager = useManager(pier);
const palette = () => manager.page.getByRole('dialog', { name: 'Command palette' });
const chosen = () => palette().getByRole('option', { selected: true });

async function read(topic: 'place' | 'settings') {
  const { client, close } = await pier.app.cli.link();
  return client.read(topic).finally(close);
}

async function choose(typed: string, row: string | RegExp = typed) {
  await manager.page.keyboard.press('ControlOrMeta+k');
  await manager.page.keyboard.insertText(typed);
  await see(chosen()).toContainText(row);
  await manager.page.keyboard.press('Enter');
  await see(palette()).toBeHidden();
}

beforeAll(async () => {
  await pier.app.cli.addProfile('work', pier.gateway.url);
});

test('reaches pages, entries and actions from the keyboard, and gives the focus back', async () => {
  await manager.tabTo('button', 'Gateways');
  await manager.page.keyboard.press('ControlOrMeta+k');
  await see(chosen()).toBeVisible();
  expect(await seriousFindings(manager.page)).toEqual([]);
  await manager.page.keyboard.press('Escape');
  await see(manager.button('Gateways')).toBeFocused();

  const places = [
    ['usage', 'Usage', { section: 'usage' }],
    ['work gateway', 'work', { section: 'gateways', id: 'work' }],
    ['work profile', 'work', { section: 'profiles', id: 'work' }],
    ['install built', /^pi \d/, { section: 'installs', id: expect.any(String) }],
    ['add a gate', 'New gateway', { section: 'gateways', id: '+' }],
    ['<b>zebra', 'Search all conversations for “<b>zebra”', { section: 'conversations' }],
  ] as const;
  for (const [typed, row, place] of places) {
    await choose(typed, row);
    await expect.poll(() => read('place')).toMatchObject(place);
  }
  await see(manager.field('Search conversations')).toHaveValue('<b>zebra');
  await manager.page.keyboard.press('Escape');
  await choose('dark', 'Dark theme');
  await expect.poll(() => read('settings')).toMatchObject({ theme: 'dark' });
});

test('finds one of 5,000 conversations, and asks before quitting stops a turn', async () => {
  const { app, gateway, machine } = pier;
  await manager.goTo({ section: 'settings' });
  mkdirSync(app.cli.home.sessions('work'), { recursive: true });
  for (let index = 0; index < CONVERSATIONS; index++) {
    const [id, timestamp] = [`c${index}`, new Date().toISOString()];
    const message = { role: 'user', content: `Mend fault ${index}.`, timestamp: Date.now() };
    const entries = [
      { type: 'session', version: 3, id, timestamp, cwd: machine.home },
      { type: 'message', id: 'a', parentId: null, timestamp, message },
    ];
    writeFileSync(app.cli.home.sessionFile('work', id), entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
  }
  const { script, release } = holding();
  gateway.script = script;
  const asked = gateway.nextRequest();
  const turn = await startTurn(app.cli, { profile: 'work' });
  await asked;

  await manager.page.keyboard.press('ControlOrMeta+k');
  await manager.page.keyboard.type('mend fault');
  await see(palette()).toContainText('4,970 more', { timeout: 90_000 });
  await manager.page.keyboard.press('Escape');
  await choose('quit', 'Quit Pier');
  await see(manager.page.getByRole('dialog')).toContainText('1 running turn');
  await manager.click('Keep running');
  release();
  expect(await turn.result).toMatchObject({ status: 'completed' });

  await choose('fault 4321.');
  await expect.poll(() => read('place')).toMatchObject({ section: 'conversations', id: 'c4321' });
});
