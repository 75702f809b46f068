import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { seriousFindings } from '../support/axe.ts';
import { filesHolding } from '../support/files.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { json, listing, openAiList, serving } from '../support/listings.ts';
import { isLinux, Machine } from '../support/machine.ts';
import { see } from '../support/windowed.ts';

const KEYS = { GROQ_API_KEY: 'shell-secret-groq', MISTRAL_API_KEY: 'shell-secret-mistral' };

const ollama = serving({
  '/v1/models': () => openAiList(['coder:7b', 'vectors:1b'].map((id) => ({ id, owned_by: 'library' }))),
  '/api/show': ({ body }) =>
    json({
      capabilities: body.model === 'coder:7b' ? ['completion', 'tools', 'thinking'] : ['embedding'],
      parameters: 'stop "x"\nnum_ctx    16384',
      model_info: { 'general.architecture': 'coder', 'coder.context_length': 131_072 },
    }),
});
const lmStudio = serving({
  '/v1/models': () => openAiList([{ id: 'seer', owned_by: 'organization_owner' }]),
  '/api/v0/models': () => json({ data: [{ id: 'seer', type: 'vlm', max_context_length: 32_768 }] }),
});

let machine: Machine;
let app: App;
let manager: Page;
let servers: Gateway[];
beforeAll(async () => {
  machine = await Machine.start({ display: true });
  servers = await Promise.all(
    [ollama, lmStudio, listing(['m1'], 'a-key'), undefined].map((script) => startGateway(script)),
  );
  for (const [index, name] of ['OLLAMA', 'LM_STUDIO', 'VLLM', 'LLAMA_CPP'].entries())
    machine.env[`PIER_${name}_URL`] = servers[index].url;
  Object.assign(machine.env, KEYS);
  app = await App.launch(machine);
  manager = await app.openManager();
  await manager.evaluate(() => {
    window.received = [];
    window.pier.listen((message) => window.received.push(message));
  });
});
afterAll(async () => {
  await app.cli.exec(['quit']);
  for (const server of servers) server.close();
  await machine.stop();
});

const click = (name: string) => manager.getByRole('button', { name, exact: true }).click();
const stored = (id: string) => JSON.parse(readFileSync(app.cli.home.gatewayFile(id), 'utf8'));

test('local servers are looked for only when asked, and one press gives a working profile', async () => {
  await click('Gateways');
  await see(manager.getByText('GROQ_API_KEY')).toBeVisible();
  expect(servers.flatMap(({ requests }) => requests)).toEqual([]);
  await click('Look');
  await see(manager.getByRole('listitem')).toHaveText([
    /^Ollama.*1 model/,
    /^LM Studio.*1 model/,
    /^llama.cpp.*Not running/,
    /^vLLM.*Needs a key/,
  ]);
  expect(await seriousFindings(manager)).toEqual([]);
  expect(await app.cli.json(['list', 'gateways'])).toEqual([]);

  await click('Add Ollama');
  await see(manager.getByRole('button', { name: 'Used by ollama' })).toBeVisible();
  expect((await app.cli.json(['run', 'hi'])).text).toBe('You said: hi');
  expect(stored('ollama').models).toEqual([
    { id: 'coder:7b', reasoning: true, input: ['text'], contextWindow: 16_384 },
  ]);

  await click('New gateway');
  await click('Look');
  await see(manager.getByRole('listitem').first()).toContainText('Added');
  await click('Add LM Studio');
  await see(manager.getByRole('grid')).toBeVisible();
  expect(stored('lm-studio').models).toEqual([{ id: 'seer', input: ['text', 'image'], contextWindow: 32_768 }]);
  expect((await app.cli.json(['list', 'profiles'])).map(({ name }) => name)).toEqual(['ollama', 'tour']);
});

test('keys in the shell are shown by name, and are copied or kept as references', async () => {
  await click('New gateway');
  await manager.getByRole('checkbox', { name: /^Mistral/ }).uncheck();
  await manager.getByLabel('Copy to the keychain').check();
  await click('Add 1 gateway');
  await see(manager.getByRole('grid')).toBeVisible();
  await click('New gateway');
  await manager.getByLabel('Keep reading the variable').check();
  await see(manager.getByText('GROQ_API_KEY')).toBeHidden();
  await click('Add 1 gateway');
  await see(manager.getByRole('grid')).toBeVisible();

  expect(stored('mistral')).toMatchObject({ apiKey: `\${MISTRAL_API_KEY}`, api: 'mistral-conversations' });
  expect(stored('groq').models[0]).toHaveProperty('cost');
  if (isLinux) {
    const { stdout } = await machine.run('secret-tool', 'lookup', 'account', 'groq/apiKey@https://api.groq.com');
    expect(stdout).toBe(KEYS.GROQ_API_KEY);
  }
  expect(JSON.stringify(await manager.evaluate(() => window.received))).not.toContain('shell-secret');
  expect(filesHolding(app.cli.home.path, 'shell-secret')).toEqual([]);
});
