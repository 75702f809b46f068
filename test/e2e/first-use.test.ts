import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { filesHolding } from '../support/files.ts';
import { echo, write } from '../support/gateway.ts';
import { listing } from '../support/listings.ts';
import { isLinux, until } from '../support/machine.ts';
import { useTrayMenu } from '../support/tray.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier({ background: false });
const MARKER = 'marker-$e2e!-4b1f07c9a2d3';

test('a newcomer takes the Tour, which is labelled as scripted', async () => {
  const { app } = pier;
  await (await app.page('manager')).getByRole('button', { name: 'Take the Tour' }).click();
  await see(app.quick.getByText('Scripted, no model')).toBeVisible();
  await app.send('Hello');
  await app.quick.getByRole('button', { name: 'Allow' }).click();
  await see(app.quick.getByRole('log')).toContainText('Both are in the manager');
  expect(readFileSync(join(app.cli.home.scratchFolder('tour'), 'high-tide.md'), 'utf8')).toContain('4.4 m at 21:52');
  await see(app.quick.getByRole('button', { name: 'Copy' })).toBeVisible();
  await app.hideQuick();
});

test.runIf(isLinux)('from a key typed in the window to a written file, and again after a restart', async () => {
  const { app, machine, gateway } = pier;
  const folder = machine.folder('user/harbour');
  const manager = await app.page('manager');
  await manager.evaluate(() => {
    window.received = [];
    window.pier.listen((message) => window.received.push(message));
  });

  await manager.getByRole('button', { name: 'Gateways' }).click();
  await manager.getByRole('button', { name: 'Add a gateway' }).click();
  gateway.script = listing(['m1']);
  await manager.getByLabel('URL').fill(gateway.url);
  await manager.getByLabel('Key', { exact: true }).fill(MARKER);
  await manager.getByRole('button', { name: 'Find models' }).click();
  await manager.getByLabel('Name').fill('work');
  await manager.getByLabel('Also add a profile').uncheck();
  await manager.getByRole('button', { name: 'Add gateway' }).click();
  await manager.getByRole('tab', { name: 'Connection' }).click();
  await see(manager.getByText('The key is in the system keychain')).toBeVisible();
  gateway.requests.length = 0;
  await manager.getByRole('button', { name: 'Add a profile' }).click();
  await manager.getByLabel('Name').fill('harbour');
  await manager.getByRole('textbox', { name: 'Folder' }).fill('~/harbour');
  await manager.getByRole('button', { name: 'Add profile' }).click();
  await see(manager.getByRole('button', { name: 'Start a conversation' })).toBeVisible();

  // From here on, every key is a real key press.
  gateway.script = ({ results }) =>
    results.length ? { text: 'I **wrote** it.' } : { calls: [write('note.md', 'Ahoy')] };
  await app.showQuick();
  await machine.xdotool('type', 'Write a note');
  await machine.xdotool('key', 'Return');
  const approval = app.quick.getByRole('region', { name: 'Approval' });
  await see(approval).toContainText(join(folder, 'note.md'));
  await see(approval.getByRole('button', { name: 'Allow' })).toBeEnabled();
  await machine.xdotool('key', 'ctrl+g');
  await see(app.quick.locator('strong')).toHaveText('wrote');
  await see(app.quick.getByRole('button', { name: 'Copy' })).toBeVisible();
  expect(readFileSync(join(folder, 'note.md'), 'utf8')).toBe('Ahoy');
  expect(gateway.requests[0]).toMatchObject({ prompt: 'Write a note', headers: { authorization: `Bearer ${MARKER}` } });

  const received = JSON.stringify(await manager.evaluate(() => window.received));
  expect(received).toContain(gateway.url);
  expect(received + (await manager.content()) + (await app.quick.content())).not.toContain(MARKER);
  await app.quit();
  expect(filesHolding(app.cli.home.path, MARKER)).toEqual([]);

  pier.app = await App.launch(machine);
  gateway.script = echo;
  await useTrayMenu(machine, 'Down', 'Return');
  await until('the quick prompt', () => pier.app.isQuickShown());
  await machine.xdotool('type', 'Still there?');
  await machine.xdotool('key', 'Return');
  await see(pier.app.quick.getByRole('log')).toContainText('You said: Still there?');
  expect(gateway.requests.at(-1).headers.authorization).toBe(`Bearer ${MARKER}`);
});
