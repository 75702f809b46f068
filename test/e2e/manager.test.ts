import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { beforeAll, expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { editFile, editJson, filesHolding } from '../support/files.ts';
import { bash, calling, read, write } from '../support/gateway.ts';
import { isLinux } from '../support/machine.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();

let manager: Page;
beforeAll(async () => {
  await pier.app.cli.addProfile('main', pier.gateway.url, { files: { 'note.txt': 'a note' } });
  manager = await pier.app.openManager();
});

const click = (name: string | RegExp) => manager.getByRole('button', { name, exact: true }).click();

async function seriousFindings(page: Page) {
  const findings = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    findings.push(...(await new AxeBuilder({ page }).setLegacyMode().analyze()).violations);
  }
  return findings
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

test('a gateway’s form names a bad field, keeps what was typed, and stores secret headers', async () => {
  const { app, gateway } = pier;
  await click('Gateways');
  await click('New gateway');
  await manager.getByLabel('Name').fill('proxy');
  await manager.getByLabel('URL').fill('example.com');
  await manager.getByLabel('Models').fill('m1, m2\n');
  await manager.getByText('Advanced').click();
  for (const [name, value] of [
    ['X-Team', '$harbour'],
    ['X-Access-Token', 'header-secret'],
  ]) {
    await click('Add header');
    await manager.getByLabel('Header name').last().fill(name);
    await manager.getByLabel('Header value').last().fill(value);
  }
  await click('Add gateway');
  await see(manager.getByRole('alert')).toContainText('URL must be a web address');
  expect(await seriousFindings(manager)).toEqual([]);

  await see(manager.getByLabel('URL')).toBeFocused();
  await click('Settings');
  await click('Gateways');
  await click('New gateway');
  await manager.getByLabel('URL').fill(`${gateway.url}/chat/completions`);
  await click('Add gateway');
  await click('Save');
  await see(manager.getByRole('status')).toHaveText('Saved');
  await app.cli.run('main', 'hi', '--model', 'proxy/m2');
  expect(gateway.requests[0].headers).toMatchObject({ 'x-team': '$harbour', 'x-access-token': 'header-secret' });
  expect(filesHolding(app.cli.home.path, 'header-secret')).toEqual([]);
});

test('saving a gateway replaces or removes its key, and keeps the fields that the form does not show', async () => {
  const { app, gateway } = pier;
  const file = app.cli.home.gatewayFile('main');
  const tuned = { id: 'm1', compat: { supportsStore: false }, thinkingLevelMap: { high: null } };
  editJson(file, { models: [{ id: 'old' }, tuned] });
  await app.cli.json(['gateway', 'add', 'main', '--url', gateway.url, '--model', 'm1']);
  await click(/^main/);
  await see(manager.getByLabel('Models')).toHaveValue('old\nm1');

  await manager.getByLabel('Models').fill('m1\nnew');
  await manager.getByLabel('Key').fill('replaced-key');
  await click('Save');
  await see(manager.getByLabel('Key')).toHaveValue('');
  await app.cli.run('main', 'hi');
  expect(JSON.parse(readFileSync(file, 'utf8')).models).toEqual([tuned, { id: 'new' }]);

  await click('Remove');
  await click('Save');
  await expect.poll(() => readFileSync(file, 'utf8')).not.toContain('apiKey');
  await app.cli.run('main', 'hi');
  expect(gateway.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer replaced-key', undefined]);
});

test('saving a profile keeps its comments and other fields', async () => {
  const file = pier.app.cli.home.profileFile('main');
  editFile(file, (text) => `# Mine\n${text}timeout_seconds = 600 # ten minutes\nfuture = true\n`);
  const before = readFileSync(file, 'utf8');
  await click('Profiles');
  await manager.getByRole('radio', { name: /^Edit/ }).check();
  await click('Save');
  await see(manager.getByRole('status')).toHaveText('Saved');
  expect(readFileSync(file, 'utf8')).toBe(before.replace('"ask"', '"edit"'));
  expect(await seriousFindings(manager)).toEqual([]);
});

test('a profile lists the variables that are withheld, and can pass one on', async () => {
  const { client, close } = await pier.app.cli.link();
  await client.call('app.adoptVariables', { variables: { GH_TOKEN: 'for-gh' } }).finally(close);
  await manager.getByText('Advanced').click();
  await manager.getByRole('checkbox', { name: 'GH_TOKEN' }).check();
  await see(manager.getByText('The agent can read this')).toBeVisible();
  await click('Save');
  await see(manager.getByRole('status')).toHaveText('Saved');
  pier.gateway.script = calling(bash('echo $GH_TOKEN'));
  expect((await pier.app.cli.run('main', 'go', '--permissions', 'auto')).text).toContain('for-gh');
});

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
