import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dist } from '../../build/paths.ts';
import { editFile, filesHolding } from '../support/files.ts';
import { startGateway } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { json, listing, manyModels, openAiList, serving } from '../support/listings.ts';

const KEY = 'sk-discovery-5f0c1b7e9a42';
const pier = useHeadlessPier();

const builtIn = (id: string) =>
  JSON.parse(readFileSync(join(dist, 'catalogue.json'), 'utf8')).providers.find((provider) => provider.id === id);
const stored = (id: string) => JSON.parse(readFileSync(pier.cli.home.gatewayFile(id), 'utf8'));
const add = (id: string, url: string, ...flags: string[]) =>
  pier.cli.json(['gateway', 'add', id, '--url', url, '--key-stdin', ...flags], { input: KEY });

async function discover(baseUrl = pier.gateway.url, options = {}) {
  const { client, close } = await pier.cli.link();
  return client.call('gateways.discover', { baseUrl, key: { from: 'paste', text: KEY } }, options).finally(close);
}

async function prompt(model: string) {
  const profile = model.split('/')[0];
  await pier.cli.json(['profile', 'add', profile, '--model', model]);
  expect(await pier.cli.run(profile, 'hi')).toMatchObject({ status: 'completed', text: 'You said: hi' });
  return pier.gateway.requests.at(-1);
}

describe('with only a URL and a key', () => {
  test('the models are discovered, and work', async () => {
    pier.gateway.script = listing(['m1', 'text-embedding-3-small', 'whisper-1', 'm2', 'm1'], KEY);
    expect(await add('found', pier.gateway.origin)).toMatchObject({
      baseUrl: pier.gateway.url,
      models: [{ id: 'm1' }, { id: 'm2' }],
    });
    expect(stored('found').models).toEqual([{ id: 'm1' }, { id: 'm2' }]);
    expect((await prompt('found/m2')).headers.authorization).toBe(`Bearer ${KEY}`);
  });

  test.each(['', '/', '/v1', '/v1/', '/v1/chat/completions', '/chat/completions/', '/v1/models'])(
    'the URL may end in “%s”, and lack its scheme',
    async (end) => {
      pier.gateway.script = listing(['m1'], KEY);
      for (const start of [pier.gateway.origin, pier.gateway.origin.replace('http://', ' ')]) {
        expect(await discover(start + end)).toMatchObject({
          id: 'local',
          baseUrl: pier.gateway.url,
          api: 'openai-completions',
        });
      }
    },
  );

  test('a gateway with no /v1 is found by its list’s URL, or though /v1 was typed', async () => {
    pier.gateway.script = serving({ '/api/models': () => json([{ id: 'm1', type: 'chat' }]) });
    const base = `${pier.gateway.origin}/api`;
    for (const end of ['/v1', '/models']) expect((await discover(base + end)).baseUrl).toBe(base);
  });

  test('Anthropic’s API is recognised, and read page by page', async () => {
    const entry = (id) => ({
      type: 'model',
      id,
      display_name: `Name of ${id}`,
      max_input_tokens: 9000,
      max_tokens: 500,
      capabilities: { thinking: { supported: true }, image_input: { supported: false } },
    });
    pier.gateway.script = serving({
      '/v1/models': ({ headers }, query) => {
        if (headers['x-api-key'] !== KEY || !headers['anthropic-version']) return json({}, 401);
        return query.get('after_id') === 'a'
          ? json({ data: [entry('b')], has_more: false })
          : json({ data: [entry('a')], has_more: true, last_id: 'a' });
      },
    });
    expect(await add('messages', pier.gateway.url)).toMatchObject({
      baseUrl: pier.gateway.origin,
      api: 'anthropic-messages',
    });
    expect(stored('messages').models[1]).toEqual({
      id: 'b',
      name: 'Name of b',
      reasoning: true,
      input: ['text'],
      contextWindow: 9000,
      maxTokens: 500,
    });
    expect((await prompt('messages/b')).url).toMatch(/^\/v1\/messages/);
  });

  test('Google’s API is recognised, and read page by page', async () => {
    const entry = (id, method) => ({
      name: `models/${id}`,
      inputTokenLimit: 7000,
      supportedGenerationMethods: [method],
    });
    pier.gateway.script = serving({
      '/v1beta/models': ({ headers }, query) => {
        if (headers['x-goog-api-key'] !== KEY) return json({}, 403);
        return query.get('pageToken') === 'a+b='
          ? json({ models: [entry('g2', 'generateContent')] })
          : json({ models: [entry('g1', 'generateContent'), entry('vectors', 'embedContent')], nextPageToken: 'a+b=' });
      },
    });
    expect(await add('generative', `${pier.gateway.origin}/v1beta`)).toMatchObject({
      api: 'google-generative-ai',
      models: [{ id: 'g1', contextWindow: 7000 }, { id: 'g2' }],
    });
    expect((await prompt('generative/g2')).headers['x-goog-api-key']).toBe(KEY);
  });
});

describe('what is known of a model', () => {
  test('comes from the endpoint, and what it does not say stays unknown', async () => {
    pier.gateway.script = listing([
      ...manyModels(1),
      { id: 'router', pricing: { prompt: '-1', completion: '-1' }, context_length: 0, name: 7 },
      { id: 'painter', architecture: { output_modalities: ['image'] } },
      { id: 'served', max_model_len: 4096 },
      { id: 42 },
    ]);
    expect((await discover()).models).toEqual([
      {
        id: 'lab-0/model-0',
        name: 'Lab 0: Model 0',
        reasoning: true,
        input: ['text', 'image'],
        contextWindow: 32_768,
        cost: { input: 0.1, output: 0.5, cacheRead: 0.1, cacheWrite: 0.1 },
      },
      { id: 'router' },
      { id: 'served', contextWindow: 4096 },
    ]);
  });

  test('or else from pi’s catalogue, though not a price for the user’s own hardware', async () => {
    const { id, contextWindow, cost, reasoning } = builtIn('anthropic').models.at(-1);
    pier.gateway.script = listing([`team/${id}`]);
    expect((await discover()).models).toMatchObject([{ id: `team/${id}`, contextWindow, cost, reasoning }]);
    pier.gateway.script = listing([{ id, owned_by: 'vllm', max_model_len: 4096 }]);
    const [own] = (await discover()).models;
    expect([own.contextWindow, own.cost, own.maxTokens]).toEqual([4096, undefined, undefined]);
  });

  test('is asked of LiteLLM at its own address', async () => {
    pier.gateway.script = serving({
      '/v1/models': () => openAiList(['big', 'vectors', 'unpriced'].map((id) => ({ id, owned_by: 'openai' }))),
      '/model_group/info': () =>
        json({
          data: [
            {
              model_group: 'big',
              mode: 'chat',
              max_input_tokens: 5000,
              input_cost_per_token: 3e-6,
              output_cost_per_token: 15e-6,
              supports_reasoning: true,
            },
            { model_group: 'vectors', mode: 'embedding' },
            { model_group: 'unpriced', input_cost_per_token: 0, output_cost_per_token: 0, max_input_tokens: null },
          ],
        }),
    });
    expect((await discover()).models).toEqual([
      { id: 'big', reasoning: true, contextWindow: 5000, cost: { input: 3, output: 15, cacheRead: 3, cacheWrite: 3 } },
      { id: 'unpriced' },
    ]);
  });
});

describe('a search that goes wrong', () => {
  test('names a refused key without echoing it, and saves nothing', async () => {
    pier.gateway.script = listing(['m1'], 'another');
    const { exitCode, stderr } = await pier.cli.exec(
      ['gateway', 'add', 'refused', '--url', pier.gateway.url, '--key-stdin'],
      { input: KEY },
    );
    expect({ exitCode, stderr }).toEqual({
      exitCode: 1,
      stderr: expect.stringMatching(/refused the key.*\n.*Unknown key Bearer \[redacted]/),
    });
    expect(existsSync(pier.cli.home.gatewayFile('refused'))).toBe(false);
  });

  test.each([KEY, 'twelve-chars'])('does not pass on a key that a list echoes: %s', async (key) => {
    pier.gateway.script = listing([{ id: 'm1', name: `for ${key}` }]);
    const adding = ['gateway', 'add', `echoing-${key.length}`, '--url', pier.gateway.url, '--key-stdin'];
    const added = await pier.cli.json(adding, { input: key });
    expect(added).toMatchObject({ models: [{ name: 'for [redacted]' }] });
    expect(JSON.stringify(added)).not.toContain(key);
    expect(filesHolding(pier.cli.home.path, key)).toEqual([]);
  });

  test('says that there is no list, or nothing listening', async () => {
    await expect(discover()).rejects.toThrow(/has no list of models.*by hand/);
    const gone = await startGateway();
    gone.close();
    await expect(discover(gone.url)).rejects.toThrow('nothing is listening there');
  });

  test('follows no redirect to another origin', async ({ onTestFinished }) => {
    const other = await startGateway(listing(['m1']));
    onTestFinished(other.close);
    pier.gateway.script = () => ({ error: { status: 307, headers: { location: `${other.url}/models` } } });
    await expect(discover()).rejects.toThrow(`redirects to ${other.origin}`);
    expect(other.requests).toEqual([]);
  });

  test('stops at a list that has no end, or is too large', async () => {
    let page = 0;
    pier.gateway.script = () => json({ object: 'list', data: [{ id: `m${page++}` }], has_more: true });
    expect(await discover()).toMatchObject({
      models: { length: 100 },
      note: expect.stringContaining('only its start'),
    });
    pier.gateway.script = () => json({ data: [], padding: 'x'.repeat(33 * 1024 * 1024) });
    await expect(discover()).rejects.toThrow('over 32 MB');
  });

  test('can be cancelled, which ends its request', async () => {
    pier.gateway.script = () => new Promise(() => {});
    const canceller = new AbortController();
    const arrival = pier.gateway.nextRequest();
    const search = discover(pier.gateway.url, { signal: canceller.signal });
    const { left } = await arrival;
    canceller.abort();
    await expect(search).rejects.toThrow('cancelled');
    await expect.poll(() => left.aborted).toBe(true);
  });
});

test('a refresh adds models and fills gaps, and keeps the user’s edits', async () => {
  const { cli, gateway } = pier;
  gateway.script = listing([{ id: 'tuned', context_length: 1000 }, 'old']);
  await add('growing', gateway.url);
  const file = cli.home.gatewayFile('growing');
  editFile(file, (text) => text.replace('1000}', '777, "mine": 1 /* measured */}'));
  gateway.script = listing([{ id: 'tuned', context_length: 2000, supports_reasoning: true }, 'new'], KEY);

  expect(await cli.json(['gateway', 'refresh', 'growing'])).toEqual({ added: 1, unlisted: ['old'] });
  expect(readFileSync(file, 'utf8')).toContain(
    '{"id":"tuned","contextWindow":777, "mine": 1,"reasoning":true /* measured */}',
  );
});

describe('presets', () => {
  test('are pi’s providers, with the variables that pi reads, and the servers', async () => {
    const presets = Object.fromEntries(
      (await pier.cli.json(['gateway', 'presets'])).map((preset) => [preset.id, preset]),
    );
    expect(presets.anthropic).toMatchObject({
      keyVariables: ['ANTHROPIC_API_KEY'],
      signIn: expect.stringContaining('Claude'),
    });
    expect(presets.openrouter.endpoint).toEqual({ baseUrl: 'https://openrouter.ai/api/v1', api: 'openai-completions' });
    expect(Object.keys(presets)).toEqual(
      expect.arrayContaining(['litellm', 'vllm', 'ollama', 'lm-studio', 'llama-cpp']),
    );
    for (const id of ['amazon-bedrock', 'github-copilot', 'openai-codex']) expect(presets).not.toHaveProperty(id);
    expect(await pier.cli.exec(['gateway', 'add', 'cf', '--preset', 'cloudflare-workers-ai'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('in braces'),
    });
  });

  test.each([
    { preset: 'anthropic', base: '', path: '/v1/messages', header: 'x-api-key' },
    { preset: 'mistral', base: '', path: '/v1/chat/completions', header: 'authorization' },
    { preset: 'azure', base: '/openai/v1', path: '/openai/v1/responses', header: 'api-key' },
    { preset: 'openrouter', api: 'anthropic-messages', base: '/api/v1', path: '/api/v1/messages', header: 'x-api-key' },
    {
      preset: 'cloudflare-ai-gateway',
      id: 'cloudflare',
      api: 'anthropic-messages',
      base: '/v1/a/g/openai',
      path: '/v1/a/g/anthropic/v1/messages',
      header: 'cf-aig-authorization',
    },
  ])(
    '$preset has pi’s models whole, and its key goes in $header',
    async ({ preset, id = preset, api, base, path, header }) => {
      const { models, defaultModel } = builtIn(preset);
      const model = models.find((candidate) => (api ? candidate.api === api : candidate.id === defaultModel));
      expect(await add(id, pier.gateway.origin + base, '--preset', preset)).toMatchObject({
        models: { length: models.length },
        problems: [],
      });
      const fields = ({ cost, compat, contextWindow, thinkingLevelMap }) => [
        cost,
        compat,
        contextWindow,
        thinkingLevelMap,
      ];
      expect(fields(stored(id).models.find((listed) => listed.id === model.id))).toEqual(fields(model));

      const { url, headers } = await prompt(`${id}/${model.id}`);
      expect(url.split('?')[0]).toBe(path);
      expect(Object.keys(headers).filter((name) => String(headers[name]).includes(KEY))).toEqual([header]);
    },
  );
});
