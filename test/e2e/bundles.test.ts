import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../../build/paths.ts';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import { App } from '../support/app.ts';
import { seriousFindings } from '../support/axe.ts';
import { EREBINE_RULES, type ErebineOptions, erebineZip } from '../support/bundles.ts';
import { electronPath } from '../support/cli.ts';
import { filesHolding } from '../support/files.ts';
import { isLinux } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { BRIEF, startWorkspaceServer, type WorkspaceServer } from '../support/mcp.ts';
import { useTrayMenu } from '../support/tray.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);
const [KEY, NEWER_KEY, CREDENTIAL] = ['ere_first_0123456789', 'ere_newer_0123456789', 'download-0123456789'];
const PROMPT = 'Call erebine_intelligence_brief and summarize this workspace';

let workspace: WorkspaceServer;
let site: string;
const fetched: string[] = [];
const zipWith = (options: ErebineOptions) =>
  erebineZip({ gatewayUrl: pier.gateway.url, mcpUrl: workspace.url, ...options });

const downloads = createServer(async ({ url, headers }, response) => {
  fetched.push(url);
  if (url === '/stalls.zip') {
    response.on('close', () => downloads.emit('abandoned'));
    response.writeHead(200, { 'content-length': 4 * 2 ** 20 }).write(Buffer.alloc(2 ** 20));
  } else if (headers.authorization !== `Bearer ${CREDENTIAL}`) response.writeHead(401).end();
  else response.end(await zipWith({ workspace: 'ws_two', form: 'pinned', key: NEWER_KEY }));
});

beforeAll(async () => {
  workspace = await startWorkspaceServer(KEY);
  site = await listenOnLoopback(downloads);
});
afterAll(() => {
  workspace.close();
  downloads.close().closeAllConnections();
});

function saved(name: string, content: string | Buffer) {
  writeFileSync(join(pier.machine.home, name), content);
  return join(pier.machine.home, name);
}

/** As from a file manager: Chromium itself makes the events and the file. */
async function drop(page: Page, path: string, whileOver?: () => Promise<void>) {
  const session = await page.context().newCDPSession(page);
  const drag = { x: 300, y: 40, data: { items: [], files: [path], dragOperationsMask: 1 } };
  for (const type of ['dragEnter', 'dragOver'] as const)
    await session.send('Input.dispatchDragEvent', { type, ...drag });
  await whileOver?.();
  await session.send('Input.dispatchDragEvent', { type: 'drop', ...drag });
  await session.detach();
}

const section = (name: string) => manager.page.getByRole('region', { name, exact: true });

async function askForBrief() {
  const { app, gateway } = pier;
  gateway.script = ({ results }) =>
    results.length
      ? { text: `In short: ${results[0]}` }
      : { calls: [{ tool: 'erebine_intelligence_brief', input: {} }] };
  await see(manager.button('Start a conversation')).toBeFocused();
  await manager.page.keyboard.press('Enter');
  await see.poll(() => app.isQuickShown()).toBe(true);
  await see(app.quick.getByRole('log')).toBeHidden();
  await app.send(PROMPT);
  await see(app.quick.getByRole('log')).toContainText(`In short: ${BRIEF}`);
  await see(app.quick.getByRole('button', { name: 'Copy' })).toBeVisible();
  await app.hideQuick();
  return gateway.requests[0];
}

test('drop a zip, read it, press Import, prompt', async () => {
  const { app, gateway } = pier;
  await manager.click('Import a bundle');
  await see(manager.page.getByRole('heading', { name: 'Drop a bundle here' })).toBeVisible();
  expect(await seriousFindings(manager.page)).toEqual([]);
  await manager.goTo({ section: 'conversations' });
  await drop(manager.page, saved('erebine-acme-pi-config.zip', await zipWith({ key: KEY })), () =>
    see(manager.page.getByText('Drop to review')).toBeVisible(),
  );

  await see(section('Gateways')).toContainText('2 models: deep, quick');
  await see(section('Keys')).toContainText(new URL(gateway.url).host);
  await see(section('Keys')).toContainText(new URL(workspace.url).host);
  await see(section('Code').getByRole('checkbox')).not.toBeChecked();
  await see(manager.button('Import')).toBeEnabled();
  await manager.pressOn(/^Read .*erebine\.ts$/);
  await see(section('Code')).toContainText('The bundle’s extension ran.');
  expect(await seriousFindings(manager.page)).toEqual([]);
  expect(await app.cli.json(['list', 'gateways'])).toEqual([]);
  expect(workspace.requests).toEqual([]);

  await manager.tabTo('checkbox', /^Run the read-only tools/);
  await manager.page.keyboard.press('Space');
  await manager.pressOn('Import');
  await see(section('Imported')).toContainText('still holds');
  await see(manager.page.getByText(/^Connected, \d tools, 3 prompts/)).toBeVisible();
  expect(await seriousFindings(manager.page)).toEqual([]);

  const { prompt, headers, body } = await askForBrief();
  expect([prompt, headers.authorization, body.model]).toEqual([PROMPT, `Bearer ${KEY}`, 'deep']);
  expect(JSON.stringify(body)).toContain(EREBINE_RULES.trim());
  expect(await manager.received()).not.toContain(KEY);
  expect(filesHolding(app.cli.home.path, KEY)).toEqual([]);
});

test('a newer download that is dropped on the quick prompt updates it in place', async () => {
  const { app } = pier;
  workspace.key = NEWER_KEY;
  await app.showQuick();
  await drop(app.quick, saved('newer.zip', await zipWith({ key: NEWER_KEY, models: ['deeper', 'quick'] })));
  await see(section('Gateways')).toContainText('Added: deeperRemoved: deep');
  await see(section('Keys')).toContainText('Replaces the old one');
  await manager.click('Update');
  const { headers, body } = await askForBrief();
  expect([headers.authorization, body.model]).toEqual([`Bearer ${NEWER_KEY}`, 'deeper']);
  await see(manager.page.locator('[data-row]')).toHaveCount(1);
});

test('it is installed into a project once that has been shown', async () => {
  const project = pier.machine.folder('user/project');
  await pier.app.inMain(({ dialog }) => {
    dialog.showOpenDialog = async () => ({ filePaths: [`${process.env.HOME}/project`] });
  });
  await manager.click('Install into a project…');
  await manager.click('Choose a project…');
  await see(manager.page.getByRole('dialog')).toContainText('.pi/erebine.jsonNew');
  expect(filesHolding(project, '')).toEqual([]);
  expect(await seriousFindings(manager.page)).toEqual([]);
  await manager.click('Install');
  await manager.click('Done');
  expect(readFileSync(join(project, '.pi', 'erebine.json'), 'utf8')).toContain('{env:EREBINE_API_KEY}');
  expect(filesHolding(project, NEWER_KEY)).toEqual([]);
});

test('a prompt box attaches ordinary files, and asks about one that could be either', async () => {
  const { app } = pier;
  const attached = (name: string) => app.quick.getByRole('button', { name: new RegExp(`^Remove .*${name}`) });
  await app.showQuick();
  await drop(app.quick, saved('package.json', '{"name": "harbour", "version": "1.0.0"}'));
  await attached('package.json').click();
  await drop(app.quick, saved('servers.txt', JSON.stringify({ mcpServers: { tides: { command: 'tides' } } })));
  await see(app.quick.getByRole('alert')).toContainText('servers.txt can be imported');
  await app.quick.getByRole('button', { name: 'Attach' }).click();
  await attached('servers.txt').click();
  await app.hideQuick();
});

test('a link shows its host before anything is fetched; then Undo, Refresh and Remove', async () => {
  const rows = manager.page.locator('[data-row]');
  const link = `pier://import?url=${encodeURIComponent(`${site}/two.zip`)}`;
  await pier.machine.run(electronPath, root, '--no-sandbox', link);
  await see(manager.page.getByRole('heading', { name: `Download from ${new URL(site).host}?` })).toBeVisible();
  await see(manager.button('Download')).toBeEnabled();
  expect(fetched).toEqual([]);
  expect(await seriousFindings(manager.page)).toEqual([]);
  await manager.click('Download');
  await see(manager.page.getByRole('alert')).toContainText('credential');
  await manager.page.getByLabel('Credential').fill(CREDENTIAL);
  await manager.click('Download');

  const [{ name: taken }] = await pier.app.cli.json(['list', 'profiles']);
  await manager.field('Profile name').fill(taken);
  await see(section('Profile').getByRole('alert')).toContainText('There is already a profile');
  await see(manager.button('Import')).toBeDisabled();
  await manager.field('Profile name').fill('second');
  await manager.click('Import');
  await see(section('Imported')).toContainText('“second”');

  await manager.click('Refresh');
  await see(section('Gateways')).toContainText('Unchanged');
  expect(fetched).toHaveLength(3);
  await manager.click('Cancel');
  await manager.click('Remove bundle');
  await see(manager.page.getByRole('dialog')).toContainText('The profile “second” goes');
  await manager.click('Remove');
  await see(rows).toHaveCount(1);
  await manager.click('Undo');
  await see(rows).toHaveCount(2);
});

test('pasted JSON gets a variable only if that is ticked, and its import can be undone', async () => {
  const { app, gateway } = pier;
  const names = async () => (await app.cli.json(['list', 'gateways'])).map(({ id }) => id);
  const providers = {
    pasted: { baseUrl: gateway.url, api: 'openai-completions', apiKey: '{env:PASTED_KEY}', models: [{ id: 'm1' }] },
  };
  await manager.page.evaluate(
    (text) => window.pier.send({ id: -1, method: 'desktop.copy', input: { text } }),
    JSON.stringify(providers, null, 2),
  );
  await manager.click('Import a bundle');
  await manager.page.keyboard.press('ControlOrMeta+v');
  await see(section('Keys').getByRole('checkbox', { name: 'PASTED_KEY' })).not.toBeChecked();
  await section('Keys').getByPlaceholder('paste it here').fill('typed-0123456789');
  await manager.field('Profile name').fill('pasted');
  await manager.click('Import');
  await see(section('Imported')).toBeVisible();
  await app.cli.run('pasted', 'Hello');
  expect(gateway.requests.at(-1).headers.authorization).toBe('Bearer typed-0123456789');
  await manager.click('Undo import');
  await see.poll(names).not.toContain('pasted');
});

test('an address without its scheme is refused, and stays in the field to be corrected', async () => {
  const address = `${new URL(site).host}/bundle.zip`;
  await manager.goTo({ section: 'bundles', id: '+' });
  await manager.field('URL, link or JSON').fill(address);
  await manager.click('Continue');
  await see(manager.page.getByRole('alert')).toContainText('A URL starts with https://');
  await see(manager.field('URL, link or JSON')).toHaveValue(address);
});

test('a download shows its progress and can be cancelled', async () => {
  await manager.click('Import a bundle');
  await manager.field('URL, link or JSON').fill(`${site}/stalls.zip`);
  await manager.click('Continue');
  await manager.click('Download');
  await see(manager.page.getByText(/ of 4\.0 MB$/)).toBeVisible();
  await Promise.all([once(downloads, 'abandoned'), manager.click('Cancel')]);
  await see(manager.button('Download')).toBeVisible();
  await see(manager.page.getByRole('alert')).toBeHidden();
});

test.runIf(isLinux)(
  'the tray leads to the file picker, and a key that the server refuses shows on the bundle’s page',
  async () => {
    await manager.click('Cancel');
    await manager.goTo({ section: 'gateways' });
    saved('picked', await zipWith({ workspace: 'ws_three', key: KEY }));
    await pier.app.inMain(({ dialog }) => {
      dialog.showOpenDialog = async () => ({ filePaths: [`${process.env.HOME}/picked`] });
    });
    await useTrayMenu(pier.machine, 'Up', 'Up', 'Up', 'Up', 'Return');
    await manager.click('Choose a file…');
    await manager.click('Import');
    await see(manager.page.getByRole('alert')).toContainText('did not accept its key (401)');
    workspace.key = KEY;
    await manager.click('Reconnect erebine');
    await see(manager.page.getByText(/^Connected, /)).toBeVisible();
  },
);

test('a link that starts Pier is opened, and can name no file', async () => {
  await pier.app.quit();
  const zip = join(pier.machine.home, 'newer.zip');
  pier.app = await App.launch(pier.machine, { args: [`pier://import?url=file://${zip}`] });
  await see((await pier.app.page('manager')).getByRole('alert')).toContainText('That link names no bundle');
});
