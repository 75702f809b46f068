import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { beforeAll, expect, test } from 'vitest';
import { parseDocument } from '../../electron/home/jsonc.ts';
import { seriousFindings } from '../support/axe.ts';
import { editFile, editJson, filesHolding } from '../support/files.ts';
import { listing, manyModels } from '../support/listings.ts';
import { isLinux } from '../support/machine.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const KEY = 'sk-window-0b6d2f81c3a7';
const pier = useWindowedPier();

let manager: Page;
beforeAll(async () => {
  manager = await pier.app.openManager();
  await manager.evaluate(() => {
    window.received = [];
    window.pier.listen((message) => window.received.push(message));
  });
});

const click = (name: string | RegExp) => manager.getByRole('button', { name, exact: true }).click();
const field = (label: string) => manager.getByLabel(label, { exact: true });
const tab = (name: string) => manager.getByRole('tab', { name }).click();
const received = async () => JSON.stringify(await manager.evaluate(() => window.received));
const fileOf = (id: string) => pier.app.cli.home.gatewayFile(id);
const stored = (id: string) => parseDocument(id, readFileSync(fileOf(id), 'utf8'));
const lastRequest = () => pier.gateway.requests.at(-1);

async function show(id: string, title = id === '+' ? 'New gateway' : id) {
  const { client, close } = await pier.app.cli.link();
  await client.call('manager.open', { place: { section: 'gateways', id } }).finally(close);
  await see(manager.getByRole('heading', { name: title, exact: true })).toBeVisible();
}

/** A gateway and a profile of one name, with fields written into its file by hand, on screen. */
async function showEdited(id: string, fields: object, title?: string) {
  const { cli } = pier.app;
  await cli.addProfile(id, pier.gateway.url);
  editJson(fileOf(id), fields);
  editFile(fileOf(id), (text) => `// Mine\n${text}`);
  await cli.json(['gateway', 'add', id]);
  await show(id, title);
}

test('by keyboard alone, a URL and a key become a working profile among 1,000 models', async () => {
  const { app, gateway } = pier;
  const { keyboard } = manager;
  gateway.script = listing(manyModels(1000), KEY);
  await manager.getByRole('button', { name: 'Gateways', exact: true }).press('Enter');
  await manager.getByRole('button', { name: 'Add a gateway' }).press('Enter');
  await see(field('URL')).toBeFocused();
  await keyboard.type(gateway.origin.replace('http://', ''));
  await keyboard.press('Tab');
  await keyboard.type(KEY.slice(0, -1));
  expect(gateway.requests).toEqual([]);
  await keyboard.press('Enter');
  await see(manager.getByRole('alert')).toContainText('refused the key');
  await keyboard.type(KEY.slice(-1));
  await keyboard.press('Enter');
  await see(manager.getByText('Found 1,000 models')).toBeVisible();
  await see(field('Name')).toHaveValue('local');
  expect(await seriousFindings(manager)).toEqual([]);
  await keyboard.press('Enter');
  await see(manager.getByRole('button', { name: 'Used by local' })).toBeVisible();
  await see(manager.getByRole('heading', { name: 'local' })).toBeFocused();
  await see(manager.getByRole('button', { name: 'Start a conversation' })).toBeVisible();
  expect((await app.cli.json(['run', 'hi'])).text).toBe('You said: hi');
  expect(lastRequest()).toMatchObject({
    body: { model: 'lab-0/model-0' },
    headers: { authorization: `Bearer ${KEY}` },
  });
  expect(await received()).not.toContain(KEY.slice(0, -1));

  expect(await manager.getByRole('row').count()).toBeLessThan(60);
  await manager.getByRole('grid').press('End');
  await see(manager.getByRole('row', { selected: true })).toContainText('model-999');
  expect(await seriousFindings(manager)).toEqual([]);
  await field('Search models').pressSequentially('lab-7/ 98');
  await see(manager.getByRole('row')).toHaveText([/^Model/, /model-987.*131K\$2\.80\$14\.00/]);
  await keyboard.press('Enter');
  await see(field('Id')).toBeFocused();
  await keyboard.press('Tab');
  await keyboard.press('Tab');
  await keyboard.type('64000');
  await keyboard.press('Enter');
  await see(manager.getByRole('row').last()).toContainText('64K');
  await see(field('Search models')).toBeFocused();
});

test('a model that is removed stays out of a refresh, and comes back as it was', async () => {
  pier.gateway.script = listing([...manyModels(1000), 'newcomer'], KEY);
  await manager.getByRole('row').last().click();
  await click('Remove model');
  await see(manager.getByRole('button', { name: 'Undo' })).toBeFocused();
  await click('Undo');
  await see(manager.getByRole('alert')).toBeHidden();
  await manager.getByRole('row', { name: /model-987/ }).click();
  await click('Remove model');
  await see(manager.getByText('No model matches')).toBeVisible();
  await click('Dismiss');
  await click('Refresh');
  await see(manager.getByRole('status')).toHaveText('Added 1 model.');
  await see(manager.getByText('No model matches')).toBeVisible();
  await click('Add models');
  expect(await seriousFindings(manager)).toEqual([]);
  await field('Ids').fill('lab-7/model-987');
  await click('Add');
  await see(manager.getByRole('row').last()).toHaveText(/model-987.*64K/);
  expect(stored('local').removedModels).toBeUndefined();
});

test('a search can be cancelled', async () => {
  pier.gateway.script = () => new Promise(() => {});
  const arrival = pier.gateway.nextRequest();
  await click('Refresh');
  const { left } = await arrival;
  await click('Cancel');
  await expect.poll(() => left.aborted).toBe(true);
  await see(manager.getByText('Asking for models')).toBeHidden();
  await see(manager.getByRole('alert')).toBeHidden();
});

test('the form names a bad field, keeps what was typed, takes models by hand, and stores secret headers', async () => {
  const { app, gateway } = pier;
  await click('New gateway');
  await field('URL').fill('ftp://gateway');
  await click('Find models');
  await see(manager.getByRole('alert')).toContainText('URL must be a web address');
  await see(field('URL')).toBeFocused();
  await field('URL').fill(`${gateway.url}/chat/completions`);
  await field('URL').press('Enter');
  await see(manager.getByRole('alert')).toContainText('has no list of models');
  await see(manager.getByRole('alert')).toBeInViewport({ ratio: 1 }); // Advanced has unfolded above it.
  await field('Models by hand').fill('m1, m2');
  await field('Name').fill('proxy');
  for (const [name, value] of [
    ['X-Team', '$harbour'],
    ['X-Access-Token', 'header-secret'],
  ]) {
    await click('Add header');
    await field('Header name').last().fill(name);
    await field('Header value').last().fill(value);
  }
  expect(await seriousFindings(manager)).toEqual([]);

  await click('Settings');
  await show('+');
  await click('Add gateway');
  await tab('Connection');
  await click('Save');
  await see(manager.getByRole('status')).toHaveText('Saved');
  expect(await seriousFindings(manager)).toEqual([]);
  await app.cli.run('proxy', 'hi', '--model', 'proxy/m2');
  expect(lastRequest().headers).toMatchObject({ 'x-team': '$harbour', 'x-access-token': 'header-secret' });
  expect(filesHolding(app.cli.home.path, 'header-secret')).toEqual([]);
  expect(await received()).not.toContain('header-secret');
});

test('a preset fills in the URL, and supplies pi’s models where there is no list', async () => {
  await show('+');
  await field('Provider').selectOption('DeepSeek');
  await see(field('URL')).toHaveValue('https://api.deepseek.com');
  await field('URL').fill(pier.gateway.origin);
  await field('Key').fill(KEY);
  await click('Find models');
  await see(manager.getByText('the models that pi knows for DeepSeek')).toBeVisible();
  await click('Add gateway');
  await see(manager.getByRole('button', { name: 'Used by deepseek' })).toBeVisible();
  await pier.app.cli.run('deepseek', 'hi');
  expect(lastRequest().body).toMatchObject({ model: expect.stringMatching(/^deepseek/), thinking: expect.anything() });
});

test('a key is replaced, by a paste or a command, or removed, and the models keep their fields', async () => {
  const { app, gateway } = pier;
  const tuned = { id: 'm1', compat: { supportsStore: false }, thinkingLevelMap: { high: null } };
  const saveAndRun = async (isSaved: () => Promise<unknown>) => {
    await click('Save');
    await isSaved();
    await app.cli.run('keyed', 'hi');
  };
  await showEdited('keyed', { models: [tuned] });
  await tab('Connection');
  await field('Key').fill('Bearer !replaced-$key');
  await saveAndRun(() => see(field('Key')).toHaveValue(''));
  await field('Source').selectOption('Command');
  await field('Key').fill('echo printed-key');
  await saveAndRun(() => see(manager.locator('pre')).toHaveText('echo printed-key'));
  await click('Remove');
  await saveAndRun(() => see(manager.locator('pre')).toBeHidden());

  expect(gateway.requests.map(({ headers }) => headers.authorization)).toEqual([
    'Bearer !replaced-$key',
    'Bearer printed-key',
    undefined,
  ]);
  expect(stored('keyed').models).toEqual([tuned]);
});

test('a model’s fields are edited with no JSON, checked by pi’s schema, and reach the gateway', async () => {
  const model = { id: 'm1', mine: 1, compat: { future: true }, headers: { 'X-Old-Key': 'model-secret-1' } };
  await showEdited('tuned', { models: [model] });
  await manager.getByRole('row').last().click();
  await see(field('Reasoning')).toBeVisible();
  await see(field('minimal')).toBeHidden();
  await field('Reasoning').selectOption('Yes');
  await field('minimal').uncheck();
  await field('Sent for medium').fill('moderate');
  await field('Cost').getByLabel('Input', { exact: true }).fill('2');
  await click('Save');
  await see(manager.getByRole('alert')).toContainText('Output under Cost is required');
  await see(field('Output')).toBeFocused();
  for (const label of ['Output', 'Cache read', 'Cache write']) await field(label).fill('4');

  await click(/^Compatibility/);
  await see(field('Force adaptive thinking')).toBeHidden();
  await field('Max tokens field').selectOption('max_tokens');
  await click('Sampling params');
  await field('New entry of Sampling params').fill('top_k');
  await click('Add to Sampling params');
  await field('Type of top_k').selectOption('Number');
  await manager.getByRole('spinbutton', { name: 'top_k' }).fill('40');
  await click(/^Headers/);
  await click('Add header');
  await field('Header name').last().fill('X-New-Key');
  await field('Header value').last().fill('model-secret-2');
  expect(await seriousFindings(manager)).toEqual([]);
  await click('Save');
  await see(manager.getByRole('dialog')).toBeHidden();

  await tab('Advanced');
  await click('Compatibility');
  await field('Supports usage in streaming').selectOption('No');
  expect(await seriousFindings(manager)).toEqual([]);
  await click('Save');
  await see(manager.getByRole('status')).toHaveText('Saved');

  await pier.app.cli.run('tuned', 'hi');
  const { body, headers } = lastRequest();
  expect(body).toMatchObject({ top_k: 40, reasoning_effort: 'moderate', max_tokens: expect.any(Number) });
  expect(body).not.toHaveProperty('stream_options');
  expect(headers).toMatchObject({ 'x-old-key': 'model-secret-1', 'x-new-key': 'model-secret-2' });
  expect(stored('tuned').models).toMatchObject([{ mine: 1, compat: { future: true }, cost: { input: 2, output: 4 } }]);
  expect(readFileSync(fileOf('tuned'), 'utf8')).toContain('// Mine');
  const listed = (await pier.app.cli.json(['list', 'gateways'])).find(({ id }) => id === 'tuned');
  expect(listed.models[0].thinking).toEqual(['off', 'low', 'medium', 'high']);
  expect(await received()).not.toContain('model-secret');
});

test('the profiles on a model are named before its id changes and when it is removed', async () => {
  await showEdited(
    'needed',
    { name: 'The office', models: [{ id: 'm1', contextWindow: 9000 }] },
    'needed · The office',
  );
  await manager.getByRole('row').last().click();
  await field('Id').fill('m2');
  await see(manager.getByRole('alert')).toContainText('will need another model once you save: needed.');
  await click('Remove model');
  await see(manager.getByRole('alert')).toHaveText(
    'Removed the model “m1”. These profiles now need another model: needed.',
  );
  await click('Undo');
  await see(manager.getByRole('row').last()).toHaveText(/m1.*9K/);
  expect((await pier.app.cli.run('needed', 'hi')).status).toBe('completed');
});

test('a field of the wrong type is named while the rest works, and the form mends it', async () => {
  await showEdited('flawed', { models: [{ id: 'm1', contextWindow: 'big' }] });
  await see(manager.getByRole('alert')).toContainText('“models[0].contextWindow” must be of type number');
  expect((await pier.app.cli.run('flawed', 'hi')).status).toBe('completed');
  await manager.getByRole('row').last().click();
  await field('Context window').fill('50000');
  await click('Save');
  await see(manager.getByRole('alert')).toBeHidden();
});

test.runIf(isLinux)(
  'a command from the file is shown whole and runs only once allowed, and an unset variable is named',
  async () => {
    const trace = join(pier.machine.root, 'ran');
    const command = `touch ${trace}; echo allowed-key`;
    await showEdited('asking', {
      apiKey: `!${command}`,
      models: [{ id: 'm1' }, { id: 'm2', headers: { 'X-Who': '$NOT_SET' } }],
    });
    const approval = manager.getByRole('region', { name: 'Approval' });
    await see(approval).toContainText(command);
    await see(approval).toContainText(pier.gateway.origin);
    await see(manager.getByRole('alert')).toContainText('NOT_SET, which is not set');
    expect(await seriousFindings(manager)).toEqual([]);
    expect(existsSync(trace)).toBe(false);
    await click('Allow');
    await see(approval).toBeHidden();
    await pier.app.cli.run('asking', 'hi');
    expect(lastRequest().headers.authorization).toBe('Bearer allowed-key');
  },
);

test('deleting a gateway names its profiles, and can be undone with its key', async () => {
  await show('local');
  await click('Delete gateway');
  await see(manager.getByText('These profiles now need another model: local.')).toBeVisible();
  expect(existsSync(fileOf('local'))).toBe(false);
  await click('Undo');
  await see(manager.getByRole('heading', { name: 'local' })).toBeVisible();
  await pier.app.cli.run('local', 'hi');
  expect(lastRequest().headers.authorization).toBe(`Bearer ${KEY}`);
});

test('a gateway with pi’s own credentials lists its models, which cannot be edited', async () => {
  pier.machine.folder('pier/gateways', {
    'openai-codex.json': JSON.stringify({ format: 1, credentials: 'pi', models: [{ id: 'codex' }] }),
  });
  await pier.app.cli.json(['gateway', 'add', 'local']);
  await show('openai-codex');
  await see(manager.getByRole('row').last()).toContainText('codex');
  await see(manager.getByRole('button', { name: 'Add models' })).toBeHidden();
  await click('Delete gateway');
  await expect.poll(() => existsSync(fileOf('openai-codex'))).toBe(false);
});
