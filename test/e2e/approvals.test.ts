import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { bash, calling, write } from '../support/gateway.ts';
import { isLinux, until } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { useTrayMenu } from '../support/tray.ts';
import { startTurn } from '../support/turn.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);

let cwd: string;
beforeAll(async () => {
  cwd = await pier.app.cli.addProfile('p', pier.gateway.url, { files: { 'notes.md': 'keep\nprecious\n' } });
});
const profileText = () => readFileSync(pier.app.cli.home.profileFile('p'), 'utf8');

test('the card shows what would be lost, and the keyboard gives every answer', async () => {
  const { app, gateway } = pier;
  const { keyboard } = app.quick;
  const card = app.quick.getByRole('region', { name: 'Approval' });
  const armedFor = async (text: string) => {
    await see(card).toContainText(text);
    await see(card.getByRole('button', { name: 'Allow' })).toBeEnabled();
    await see(app.prompt).toBeFocused();
  };
  gateway.script = calling(write('notes.md', 'keep\n'), bash('pwd'), bash('pwd'), bash('ls -a'), bash('ls'));
  await app.startOn('p');
  await app.send('go');

  await armedFor('precious');
  expect(await seriousFindings(app.quick)).toEqual([]);
  await keyboard.press('ControlOrMeta+Shift+D');
  await keyboard.type('Keep that line.\n');

  await armedFor('bash(pwd)');
  await keyboard.press('ControlOrMeta+Shift+G');

  await armedFor('bash(ls -a)');
  await card.getByRole('radio', { name: 'bash(ls -a)' }).focus();
  for (const key of ['ArrowDown', 'Tab', 'Tab', 'Enter']) await keyboard.press(key);
  await expect.poll(() => gateway.requests).toHaveLength(6);
  expect(gateway.requests[5].results).toEqual([
    'The user refused this call: Keep that line.',
    ...[`${cwd}\n`, `${cwd}\n`, expect.stringContaining('..'), 'notes.md\n'],
  ]);
  expect(readFileSync(join(cwd, 'notes.md'), 'utf8')).toContain('precious');
  expect(profileText()).toMatch(/allow = \[ ?"bash\(ls \*\)" ?\]/);
  await see(app.prompt).toBeFocused();
  await app.hideQuick();
});

test('the profile shows its rules, refuses a mistaken one, and can keep no conversations', async () => {
  await manager.goTo({ section: 'profiles', id: 'p' });
  const rules = manager.field('Always allowed');
  await see(rules).toHaveValue('bash(ls *)');
  await rules.fill('bash(ls *)\nbash(git status; pwd)');
  await manager.click('Save');
  await see(manager.page.getByRole('alert')).toContainText('“bash(git status; pwd)” must hold one command');
  expect(await seriousFindings(manager.page)).toEqual([]);

  await rules.fill('\nwrite(docs/**)\n');
  await manager.field('Keep conversations').uncheck();
  await manager.click('Save');
  await expect.poll(profileText).toMatch(/allow = \[ ?"write\(docs\/\*\*\)" ?\]/);
  expect(profileText()).toContain('history = false');
  pier.app.cli.editProfile('p', { history: true });
});

test.runIf(isLinux)('the tray lists what each approval asks, and leads to it', async () => {
  const { app, gateway, machine } = pier;
  await app.inMain(({ Tray }) => {
    const { setContextMenu } = Tray.prototype;
    Tray.prototype.setContextMenu = function (menu) {
      globalThis.trayLabels = menu.items.map(({ label }) => label);
      setContextMenu.call(this, menu);
    };
  });
  gateway.script = (request) => calling(request.prompt === 'one' ? write('a.txt') : bash('pwd && touch b'))(request);
  const one = await startTurn(app.cli, { profile: 'p', prompt: 'one' });
  await expect.poll(() => one.approvals).toHaveLength(1);
  const two = await startTurn(app.cli, { profile: 'p', prompt: 'two' });
  await expect
    .poll(() => app.inMain(() => globalThis.trayLabels?.slice(3, 5).join('\n')))
    .toBe('Needs you: Write a.txt · one\nNeeds you: Run pwd &&&& touch b · two');

  await useTrayMenu(machine, 'Down', 'Down', 'Down', 'Down', 'Return');
  await until('the quick prompt', () => app.isQuickShown());
  const card = app.quick.getByRole('region', { name: 'Approval' });
  await see(card).toContainText('pwd && touch b');
  await card.getByRole('button', { name: 'Allow' }).click();
  await one.answer(one.approvals[0], false);
  await Promise.all([one.result, two.result]);
  expect(['a.txt', 'b'].filter((name) => existsSync(join(cwd, name)))).toEqual(['b']);
});
