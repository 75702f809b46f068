import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { root } from '../../build/paths.ts';
import { createGatewayDesk } from '../../electron/gateways/gateway-desk.ts';
import { fieldsForm } from '../../electron/gateways/gateway-fields.ts';
import { GatewayStore } from '../../electron/gateways/gateway-store.ts';
import { ProviderChecker } from '../../electron/gateways/provider-checker.ts';
import { Home } from '../../electron/home/home.ts';
import { Trash } from '../../electron/home/trash.ts';
import { modelsSchemaFile } from '../../electron/installs/built-in.ts';
import { locateResources } from '../../electron/platform/resources.ts';
import { Keychain } from '../../electron/secrets/keychain.ts';
import { gatewayOwner, Secrets } from '../../electron/secrets/secrets.ts';
import { allSlots } from '../../electron/secrets/slots.ts';
import { editFile, editJson, filesHolding } from '../support/files.ts';

vi.stubEnv('PIER_KEYCHAIN', 'off');
const home = new Home(mkdtempSync(join(tmpdir(), 'pier-test-')));
afterAll(() => rmSync(home.path, { recursive: true }));

const resources = locateResources(root);
const environment = { read: async () => ({ TEAM_TOKEN: 'team', CLOUDFLARE_ACCOUNT_ID: 'acct' }) };
const keychain = new Keychain(home.id, 'test/');
const secrets = new Secrets(home, keychain, environment, '');
const gateways = new GatewayStore(home, new ProviderChecker(modelsSchemaFile(resources.pi)), undefined);
const trash = new Trash(home);
const { editor, catalogue, references, view } = createGatewayDesk({
  home,
  resources,
  gateways,
  keychain,
  secrets,
  environment,
  trash,
});

const baseUrl = 'https://gateway.example/v1';
const textOf = (id: string) => readFileSync(home.gatewayFile(id), 'utf8');
const secretsOf = (id: string) =>
  Promise.all(
    allSlots(gateways.provider(id)).map((slot) => secrets.resolve(slot, gatewayOwner(id), slot.origin, false)),
  );

describe('adopting an entry of models.json', () => {
  test('takes every literal secret out of it, agrees to its references, and spares a bad field', async () => {
    const gateway = await editor.adopt('mine', {
      baseUrl,
      apiKey: 'literal-$$1',
      headers: { 'X-Team': '$TEAM_TOKEN', 'X-Plain': 'plain' },
      models: [
        { id: 'a', contextWindow: 'big', headers: { 'X-Key': 'literal-2' } },
        { id: 'b', apiKey: 'literal-3' },
      ],
      modelOverrides: { b: { headers: { 'X-Token': '!echo printed' } } },
    });
    expect(view(gateway)).toMatchObject({
      models: [{ id: 'a' }, { id: 'b' }],
      problems: [{ message: expect.stringContaining('“models[0].contextWindow”') }],
    });
    expect(await secretsOf('mine')).toEqual(['literal-$1', 'team', 'literal-2', 'printed']);
    expect(filesHolding(home.path, 'literal-')).toEqual([]);
    await expect(editor.adopt('MINE', { baseUrl })).rejects.toThrow('There is already a gateway “mine”');
    await expect(editor.adopt('../up', { baseUrl })).rejects.toThrow('“id” may hold letters');
    await expect(editor.adopt('nowhere', { apiKey: 'k' })).rejects.toThrow('“baseUrl” is required');
  });

  test('needs only a key for any provider of pi’s, and keeps all its models on one origin', async () => {
    const presets = catalogue.keyPresets.filter(
      ({ kind, endpoint }) => kind === 'provider' && !/RESOURCE|GATEWAY_ID/.test(endpoint.baseUrl),
    );
    expect(presets.length).toBeGreaterThan(30);
    for (const { id } of presets) {
      const { provider, problems } = await editor.adopt(id, { apiKey: 'some-key' });
      const builtIn = catalogue.provider(id).models;
      expect(problems).toEqual([]);
      expect(provider.models.map((model) => [model.api ?? provider.api, model.baseUrl ?? provider.baseUrl])).toEqual(
        builtIn.map((model) => [model.api, model.baseUrl.replace('{CLOUDFLARE_ACCOUNT_ID}', 'acct')]),
      );
    }
  });
});

describe('a patch', () => {
  test('keeps comments and unknown fields, and is refused only for a fault of its own', async () => {
    await editor.adopt('tuned', { baseUrl, models: [{ id: 'a', maxTokens: 'many', mine: 1 }] });
    editFile(home.gatewayFile('tuned'), (text) =>
      text.replace('"baseUrl"', '// why\n  "compat": {"future": 1, "supportsStore": true},\n  "baseUrl"'),
    );
    await editor.patch('tuned', [
      [['compat', 'supportsStore'], undefined],
      [['api'], 'openai-responses'],
    ]);
    await editor.patch('tuned', [[['compat', 'maxTokensField'], 'max_tokens']], 'a');
    expect(textOf('tuned')).toContain('// why');
    expect(gateways.provider('tuned')).toEqual({
      baseUrl,
      api: 'openai-responses',
      compat: { future: 1 },
      models: [{ id: 'a', mine: 1, compat: { maxTokensField: 'max_tokens' } }],
    });

    const before = textOf('tuned');
    await expect(editor.patch('tuned', [[['cost', 'input'], 1]], 'a')).rejects.toThrow('“cost.output” is required');
    await expect(editor.patch('tuned', [[['compat', 'supportsStore'], 'no']])).rejects.toThrow(
      '“compat.supportsStore” must be',
    );
    expect(textOf('tuned')).toBe(before);
  });

  test('cannot give a model the id of another', async () => {
    await editor.adopt('twins', { baseUrl, models: [{ id: 'a' }, { id: 'b' }] });
    await expect(editor.patch('twins', [[['id'], 'a']], 'b')).rejects.toThrow('already has a model “a”');
  });

  test('may move a gateway within its origin, but takes no key out of it', async () => {
    await editor.adopt('bound', { baseUrl, apiKey: 'bound-key' });
    await editor.patch('bound', [[['baseUrl'], 'https://gateway.example/api']]);
    await expect(editor.patch('bound', [[['baseUrl'], 'https://other.example']])).rejects.toThrow('is not sent to');
  });
});

test('a form has every field of pi’s schema, and no secret', async () => {
  const headers = { 'X-Key': 'hidden-1', 'X-Team': 'harbour' };
  await editor.adopt('shown', { baseUrl });
  editJson(home.gatewayFile('shown'), {
    apiKey: 'hidden-2',
    models: [{ id: 'a', headers, apiKey: 'hidden-3' }],
    modelOverrides: { a: { headers, token: 'hidden-4' } },
  });
  const [own, model] = [undefined, 'a'].map((id) => fieldsForm(gateways, catalogue, 'shown', id));
  const { properties } = gateways.checker.jsonSchema;
  const names = ({ specs }) => specs.map(({ name }) => name);

  expect([...names(own), 'baseUrl', 'api', 'apiKey', 'headers', 'models'].sort()).toEqual(
    Object.keys(properties).sort(),
  );
  expect([...names(model), 'type'].sort()).toEqual(Object.keys(properties.models.items.anyOf[0].properties).sort());
  expect(JSON.stringify([own.values, model.values])).not.toContain('hidden');
  expect(model.values.headers).toEqual([
    { name: 'X-Key', secret: true },
    { name: 'X-Team', value: 'harbour', secret: false },
  ]);
});

test('a command that changed after it was shown is not allowed', async () => {
  await editor.adopt('swapped', { baseUrl });
  editJson(home.gatewayFile('swapped'), { apiKey: '!echo shown' });
  const [{ fingerprint }] = await references.list('swapped');
  editJson(home.gatewayFile('swapped'), { apiKey: '!echo something else' });
  await expect(references.allow('swapped', fingerprint)).rejects.toThrow('nothing was allowed');
  await expect(secretsOf('swapped')).rejects.toThrow('not approved');
});

test('undoing a deletion brings back its own key, though another gateway had its name meanwhile', async () => {
  await editor.adopt('back', { baseUrl, apiKey: 'first-key' });
  const token = await editor.remove('back');
  await editor.adopt('back', { baseUrl, apiKey: 'second-key' });
  await editor.remove('back');
  await trash.restore(token);
  await trash.empty();
  expect(await secretsOf('back')).toEqual(['first-key']);
  expect(keychain.known).not.toContain('second-key');
});

test('a removed model keeps its secret header for when it is added again', async () => {
  await editor.adopt('pruned', { baseUrl, models: [{ id: 'a', headers: { 'X-Key': 'model-key' } }] });
  expect((await editor.removeModels('pruned', ['a'])).provider).toEqual({
    baseUrl,
    api: 'openai-completions',
    models: [],
  });
  await editor.save({ mode: 'merge', id: 'pruned', baseUrl, models: [{ id: 'a' }] });
  expect(await secretsOf('pruned')).toEqual(['model-key']);
});

test('a sign-in has models and no provider', async () => {
  const gateway = await editor.saveSignIn('openai-codex', catalogue.provider('openai-codex').models);
  expect(gateway.provider).toBeUndefined();
  expect(view(gateway)).toMatchObject({ key: 'pi', problems: [] });
  expect(view(gateway).models[0].thinking).toContain('high');
  await expect(editor.saveSignIn('mine', [])).rejects.toThrow('already a gateway');
});
