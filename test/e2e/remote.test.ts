import { existsSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { calling, echo, write } from '../support/gateway.ts';
import { isLinux, until } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { SshHost } from '../support/ssh-host.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

describe.runIf(isLinux)('a remote profile in the windows', () => {
  let host: SshHost;
  afterAll(() => host?.stop());
  const pier = useWindowedPier({
    async prepare(machine) {
      host = await SshHost.start(machine);
    },
  });
  const manager = useManager(pier);
  const { button, click, field, pressOn } = manager;
  const text = (words: string | RegExp) => manager.page.getByText(words);

  test('is set up and checked, names its folder with its host, and keeps its history here', async () => {
    const { app, gateway } = pier;
    await app.cli.addProfile('work', gateway.url);
    await host.folder('my site', { 'index.html': 'old\n' });
    await host.folder('other');
    await manager.goTo({ section: 'profiles', id: 'work/Host' });
    await field('Host').fill('unknown');
    await see(button('Browse…')).toBeHidden();
    await pressOn('Check connection');
    await see(text('The host key of unknown is not known yet.')).toBeVisible();
    await field('Host').fill('box');
    await field('Folder').fill('~/my site');
    await pressOn('Check connection');
    await see(text(/Connected: Linux.*will be sent/)).toBeVisible();
    await text('Connection options').click();
    expect(await seriousFindings(manager.page)).toEqual([]);
    await click('Save');
    await see(text(/^ ?Saved$/)).toBeVisible();

    await app.startOn('work');
    await see(app.quick.getByRole('button', { name: 'Folder: my site on box' })).toBeVisible();
    gateway.script = calling(write('index.html', 'new\n'));
    await app.send('Renew the page');
    await see(app.quick.locator('body')).toContainText(/old.*new/);
    await app.quick
      .getByRole('button', { name: /^Allow/ })
      .first()
      .click();
    await app.quick.getByRole('button', { name: 'Copy' }).first().waitFor();

    await app.startOn('work');
    await app.quick.getByRole('button', { name: /^Folder:/ }).click();
    await see(app.quick.getByRole('option', { name: /box:~\/my site/ })).toBeVisible();
    await see(app.quick.getByRole('option', { name: 'Browse…' })).toBeHidden();
    await app.quick.getByRole('combobox').fill('~/other');
    await app.quick.keyboard.press('Enter');
    await see(app.quick.getByRole('button', { name: 'Folder: other on box' })).toBeVisible();
    await until('the spare', async () => (await app.cli.processes()).every(({ state }) => /idle|spare/.test(state)));
    await app.hideQuick();

    host.cut();
    await until('the links to end', async () => (await app.cli.processes()).length === 0);
    const { connections } = host;
    const [{ id }] = await app.cli.json(['list', 'conversations']);
    await manager.goTo({ section: 'conversations', id });
    await see(text('my site on box')).toBeVisible();
    await see(button('Continue in terminal')).toBeHidden();
    await click('Conversation actions');
    await manager.page.getByRole('menuitem', { name: 'Rename…' }).click();
    await field('Title').fill('New page');
    await manager.page.keyboard.press('Enter');
    await see(manager.page.getByRole('heading', { name: 'New page' })).toBeVisible();
    await manager.page.getByRole('button', { name: /^Fork/ }).last().click();
    await see(manager.page.getByRole('heading', { name: 'New page (fork)' })).toBeVisible();
    expect(host.connections).toBe(connections);

    const fork = (await app.cli.json(['list', 'conversations'])).find((listed) => listed.id !== id);
    gateway.script = echo;
    expect(await app.cli.run('work', 'Go on', '--conversation', fork.id)).toMatchObject({ text: 'You said: Go on' });
    expect(JSON.stringify(gateway.requests.at(-1).body)).toContain('Renew the page');
    await manager.page.getByRole('button', { name: 'Conversation actions' }).click();
    await manager.page.getByRole('menuitem', { name: 'Delete' }).click();
    await until('the file to go', () => !existsSync(app.cli.home.sessionFile('work', fork.id)));
  });
});
