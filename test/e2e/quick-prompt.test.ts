import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { bash, calling, echo, holding, startGateway, write } from '../support/gateway.ts';
import { isLinux } from '../support/machine.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const log = () => pier.app.quick.getByRole('log');
const button = (name: string) => pier.app.quick.getByRole('button', { name, exact: true });
const press = (key: string) => pier.app.quick.keyboard.press(key.replace('Mod', 'ControlOrMeta'));

let cwd: string;
beforeAll(async () => {
  cwd = await pier.app.cli.addProfile('main', pier.gateway.url);
  await pier.app.cli.json(['gateway', 'add', 'main', '--url', pier.gateway.url, '--model', 'm2']);
});
beforeEach(() => pier.app.startOn('main'));

test('streams, queues a follow-up, and copies the reply with one key', async () => {
  const { app, gateway } = pier;
  const { script, release } = holding();
  gateway.script = script;
  await app.send('first');
  await see(log()).toContainText('First part.');
  gateway.script = echo;
  await app.send('second');
  await see(app.quick.getByRole('list', { name: 'Queue' })).toContainText('Next: second');
  await see(app.prompt).toHaveValue('');
  release();

  await see(log()).toHaveText(/first.*Second part\..*second.*You said: second/);
  expect(JSON.stringify(gateway.requests[1].body)).toContain('Second part.');
  await see(button('Copy')).toBeVisible();
  await press('Mod+Shift+C');
  await expect.poll(() => app.inMain(({ clipboard }) => clipboard.readText())).toBe('You said: second');
});

test('stopping closes the approval and gives queued text back', async () => {
  pier.gateway.script = calling(write('stopped.txt'));
  await pier.app.send('go');
  await see(button('Allow')).toBeVisible();
  await pier.app.send('queued');
  await see(pier.app.quick.getByRole('list', { name: 'Queue' })).toContainText('Next: queued');
  await press('Mod+.');

  await see(log()).toContainText('Stopped');
  await see(button('Allow')).toBeHidden();
  await see(pier.app.prompt).toHaveValue('queued');
  expect(existsSync(join(cwd, 'stopped.txt'))).toBe(false);
});

test('typing never answers an approval, nor does its own key as it appears', async () => {
  const { app, gateway } = pier;
  gateway.script = calling(bash('touch typed.txt'));
  // Presses the key over and over for as long as the new card shows its buttons as dead.
  const hammering = app.quick.evaluate(async () => {
    const pause = () => new Promise((resolve) => setTimeout(resolve, 10));
    const isDead = () => document.querySelector('[aria-label=Approval] button:disabled');
    while (!isDead()) await pause();
    let presses = 0;
    for (; isDead(); presses++) {
      window.dispatchEvent(new KeyboardEvent('keydown', { key: 'g', ctrlKey: true, metaKey: true }));
      await pause();
    }
    return presses;
  });
  await app.send('go');
  expect(await hammering).toBeGreaterThan(1);
  await see(button('Allow')).toBeEnabled();
  await press('Mod+Y'); // Redo
  await app.quick.keyboard.type('y yes a 1\n');
  await see(pier.app.quick.getByRole('list', { name: 'Queue' })).toContainText('Next: y yes a 1');
  await see(app.quick.getByRole('region', { name: 'Approval' })).toContainText('touch typed.txt');

  gateway.script = ({ results }) => ({ text: results[0] ?? 'Done.' });
  await press('Mod+D');
  await see(log()).toContainText('Done.');
  expect(existsSync(join(cwd, 'typed.txt'))).toBe(false);
});

test('the mode and the model change in mid-conversation, and the mode is not left on for the next', async () => {
  const { app, gateway } = pier;
  gateway.script = calling(write('by-mode.txt'));
  await app.send('go');
  await see(button('Allow')).toBeVisible();
  await app.pick('e', 'edit');
  await see(log()).toContainText('Successfully');
  await see(button('Copy')).toBeVisible();

  gateway.script = echo;
  await app.pick('l', 'm2');
  await app.send('again');
  await see(log()).toContainText('You said: again');
  expect(gateway.requests.map(({ body }) => body.model)).toEqual(['m1', 'm1', 'm2']);
  await press('Mod+N');
  await see(button('Permissions: Ask')).toBeVisible();
});

test('a recent folder remembers its profile', async () => {
  const { app, gateway, machine } = pier;
  const folder = machine.folder('user/side project');
  await app.cli.json(['profile', 'add', 'side', '--model', 'main/m2', '--permissions', 'auto']);
  gateway.script = calling(bash('pwd'));
  await app.startOn('side');
  await see(button('Folder: Scratch')).toBeVisible();
  await app.pick('o', '~/side project');
  await app.send('where');
  await see(log()).toContainText(folder);

  await app.startOn('main');
  await app.pick('e', 'deny');
  await app.pick('o', 'side proj');
  await see(button('Profile: side')).toBeVisible();
  await see(button('Model: m2')).toBeVisible();
  await see(button('Permissions: Deny')).toBeVisible();
  expect(readFileSync(app.cli.home.settings, 'utf8')).toContain('"main"');
  await press('Mod+N');
  await see(button('Permissions: Auto')).toBeVisible();
});

test('reopens on a running or unread turn, and otherwise empty with the last one a key away', async () => {
  const { app, gateway, machine } = pier;
  const { script, release } = holding('Begun. ', 'Ended <b>&');
  gateway.script = script;
  await app.send('a long job');
  await see(log()).toContainText('Begun.');
  await app.hideQuick();
  await app.showQuick();
  await see(log()).toContainText('Begun.');
  expect(machine.notifications).not.toContain('a long job');

  await app.hideQuick();
  release();
  await expect.poll(async () => (await app.cli.json(['list', 'conversations']))[0].state).toBe('unread');
  if (isLinux) await expect.poll(() => machine.notifications).toMatch(/Done: a long job[\s\S]*Ended &lt;b&gt;&amp;/);
  await app.showQuick();
  await see(log()).toContainText('Ended');

  await app.hideQuick();
  await app.showQuick();
  await see(log()).toBeHidden();
  await see(app.prompt).toBeFocused();
  await press('ArrowUp');
  await see(log()).toContainText('Ended');
});

test.runIf(isLinux)('notifies of an approval while hidden, and does not come up by itself', async () => {
  const { app, gateway, machine } = pier;
  const hidden = Promise.withResolvers();
  gateway.script = async (request) => hidden.promise.then(() => calling(bash('echo from afar'))(request));
  await app.send('ask me');
  await see(log()).toBeVisible();
  await app.hideQuick();
  hidden.resolve();
  await expect.poll(() => machine.notifications).toMatch(/Approval needed: ask me[\s\S]*Run echo from afar/);
  expect(await app.isQuickShown()).toBe(false);

  await app.showQuick();
  await button('Allow').click();
  await see(button('Copy')).toBeVisible();
});

test('a half-typed follow-up reopens with its conversation', async () => {
  const { app } = pier;
  await app.send('first');
  await see(button('Copy')).toBeVisible();
  await app.prompt.fill('and also');
  await app.hideQuick();
  await app.showQuick();
  await app.prompt.press('Enter');
  await see(log()).toHaveText(/You said: first.*You said: and also/);
});

test('an approval shows even while a picker is open', async () => {
  const picking = Promise.withResolvers();
  pier.gateway.script = (request) => picking.promise.then(() => calling(bash('true'))(request));
  await pier.app.send('go');
  await see(button('Stop')).toBeVisible();
  await press('Mod+L');
  await see(pier.app.quick.getByRole('combobox')).toBeFocused();
  picking.resolve();
  await button('Refuse').click();
  await press('Escape');
  await see(button('Copy')).toBeVisible();
});

test('a long reply stays at its end, and pages back from the prompt box', async () => {
  pier.gateway.script = () => ({ text: `Top\n\n${'Line\n\n'.repeat(30)}Bottom` });
  await pier.app.send('go');
  await see(log().getByText('Bottom')).toBeInViewport();
  for (let page = 0; page < 4; page++) await press('PageUp');
  await see(log().getByText('Top')).toBeInViewport();
});

test('a reload in mid-stream loses nothing', async () => {
  const { script, release } = holding();
  pier.gateway.script = script;
  await pier.app.send('go');
  await see(log()).toContainText('First part.');
  await pier.app.prompt.fill('a draft');
  await pier.app.quick.reload();
  await see(pier.app.prompt).toHaveValue('a draft');
  await see(log()).toContainText('First part.');
  release();
  await see(log()).toHaveText(/^goFirst part\. Second part\.0 in/);
});

describe('bad input is named, and the prompt stays in the box', () => {
  async function expectKept(cause: string) {
    await pier.app.send('my careful\nprompt');
    await see(pier.app.quick.getByRole('alert')).toContainText(cause);
    await see(pier.app.prompt).toHaveValue('my careful\nprompt');
  }

  test('a wrong key, with a way to its gateway', async () => {
    pier.gateway.script = () => ({ error: { status: 401, body: { error: { message: 'No.' } } } });
    await expectKept('refused the key');
    await button('Open gateway').click();
    await see((await pier.app.page('manager')).getByLabel('URL')).toHaveValue(pier.gateway.url);
  });

  test('a prompt that came back is not said twice when it is sent again', async () => {
    const { app, gateway } = pier;
    await app.send('first');
    await see(button('Copy')).toBeVisible();
    gateway.script = () => ({ error: { status: 401 } });
    await expectKept('refused the key');
    gateway.script = echo;
    await app.send('reworded');
    await see(log()).toHaveText(/^firstYou said: first0 in · 3 out · cost unknownrewordedYou said: reworded/);
    expect(gateway.requests.at(-1).body.messages.map(({ role }) => role)).toEqual([
      'system',
      'user',
      'assistant',
      'user',
    ]);
  });

  test('a dead URL', async () => {
    const dead = await startGateway();
    dead.close();
    await pier.app.cli.addProfile('dead', dead.url);
    await pier.app.startOn('dead');
    await expectKept('nothing is listening there');
  });

  test('an unknown model', async () => {
    pier.machine.folder('pier/profiles/typo', { 'profile.toml': 'model = "main/m3"\n' });
    await pier.app.hideQuick();
    await pier.app.startOn('typo');
    await expectKept('has no model “m3”');
  });

  test('a missing folder', async () => {
    const folder = await pier.app.cli.addProfile('gone', pier.gateway.url);
    await pier.app.startOn('gone');
    rmSync(folder, { recursive: true });
    await expectKept(`${folder} does not exist`);
  });
});
