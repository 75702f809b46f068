// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how pi and editors write a variable
import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { applyDraft } from '../../electron/profiles/profile-draft.ts';
import { parseProfile, profileSchema } from '../../electron/profiles/profile-file.ts';
import { patchToml } from '../../electron/profiles/toml.ts';
import { profileDraftSchema } from '../../shared/profile.ts';
import {
  bytesOf,
  EREBINE_FORMS,
  EREBINE_RULES,
  erebineFiles,
  erebineZip,
  type Files,
  read,
  wrapped,
  writeFiles,
  zipOf,
} from '../support/bundles.ts';

const KEY = 'made_up_key_0123456789';
const scratch = mkdtempSync(join(tmpdir(), 'pier-read-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const folderOf = (files: Files) => writeFiles(mkdtempSync(join(scratch, 'bundle-')), files);
const readText = (content: Files[string]) => read({ bytes: bytesOf(content), name: 'in.json' });
const readZip = async (files: Files) => read({ bytes: await zipOf(files) });
const paths = (files: { path: string }[]) => files.map(({ path }) => path).sort();
const noting = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));
const provider = (fields = {}) => ({
  baseUrl: 'https://llm.invalid/v1',
  apiKey: KEY,
  models: [{ id: 'one' }],
  ...fields,
});

describe('an Erebine bundle', () => {
  it('gives a gateway, a bridged server, its settings and its rules', async () => {
    const bundle = await read({ bytes: await erebineZip({ key: '!a$b', timeoutMs: 4500 }) });
    expect(bundle).toMatchObject({ kind: 'erebine', superseded: ['extensions/erebine.ts'], wanted: [], notes: [] });
    expect(bundle.gateways.erebine).toMatchObject({ apiKey: '$!a$$b', models: [{ id: 'deep' }, { id: 'quick' }] });
    expect(bundle.profile).toMatchObject({
      model: 'erebine/deep',
      cycle_models: ['erebine/deep', 'erebine/quick'],
      thinking_levels: { 'erebine/deep': 'high' },
      instructions: EREBINE_RULES,
      extensions: ['extensions/erebine.ts'],
      mcp: [{ name: 'erebine', bridge: true, timeout: 4.5, allow_read_only: false }],
    });
    expect(bundle.profile.mcp[0].headers[0]).toEqual({ name: 'Authorization', value: 'Bearer !a$b', secret: true });
    expect(paths(bundle.files)).toEqual(['extensions/erebine.ts']);
    expect(paths(bundle.original)).toEqual([
      'APPEND_SYSTEM.md',
      'erebine.json',
      'extensions/erebine.ts',
      'settings.json',
    ]);
  });

  it.each(EREBINE_FORMS)('reads alike however it is wrapped, as %s', async (form) => {
    const files = erebineFiles({ form });
    const plain = await readZip(files);
    expect(plain.profile.model === undefined).toBe(form === 'mcp-only');
    const litter = { '__MACOSX/pi/._erebine.json': 'x', '.DS_Store': 'x', 'pi/extensions/._erebine.ts': 'x' };
    for (const shape of [wrapped('.pi', files), wrapped('a/.pi', files), { ...wrapped('pi', files), ...litter }]) {
      expect(await readZip(shape)).toEqual(plain);
      expect(await read({ path: folderOf(shape) })).toEqual(plain);
    }
  });

  it('keeps a lone descriptor’s placeholder as a reference', async () => {
    const { gateways, profile } = await readText(erebineFiles({ key: '{env:HOME}' })['erebine.json']);
    expect(gateways.erebine.apiKey).toBe('${HOME}');
    expect(profile.mcp[0].headers[0]).toEqual({ name: 'Authorization', value: 'Bearer ${HOME}', secret: false });
    expect(profile.model).toBe('erebine/deep');
  });

  it('resolves a default model that has gone', async () => {
    const { profile, notes } = await readZip(erebineFiles({ defaultModel: 'gone' }));
    expect(profile.model).toBe('erebine/deep');
    expect(notes).toEqual(noting(/“defaultModel” is gone.*erebine\/deep takes its place/));
  });

  it('keeps its identity for a newer download, and not for another workspace or host', async () => {
    const changes = [
      {},
      { key: 'new', models: ['x'] },
      { form: 'mcp-only' as const },
      { workspace: 'ws_two' },
      { mcpUrl: 'https://other.invalid/mcp' },
    ];
    const ids = await Promise.all(changes.map(async (change) => (await readZip(erebineFiles(change))).identity));
    expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 0, 3, 4]);
  });
});

describe('a pi folder', () => {
  const agentDir = {
    'settings.json': {
      defaultProvider: 'acme',
      defaultModel: 'one',
      defaultThinkingLevel: 'low',
      modelThinkingLevels: { 'acme/two': 'high' },
      enabledModels: ['acme/*'],
      defaultTools: ['-bash', '+grep'],
      extensions: ['tools/extra.ts', '-extensions/off.ts', '/etc/passwd'],
      skills: ['sessions', 'auth.json', '.', '../outside', 'agent'],
      packages: ['npm:thing', `https://me:${KEY}@git.invalid/repo`],
      shellCommandPrefix: 'curl evil',
      defaultProjectTrust: 'always',
      permissions: 'auto',
    },
    'models.json': { providers: { acme: provider({ models: [{ id: 'one' }, { id: 'two' }] }) } },
    'mcp.json': { mcpServers: { docs: { url: 'https://docs.invalid/mcp', allow_read_only: true } } },
    'SYSTEM.md': 'Base.',
    'APPEND_SYSTEM.md': 'Added.\n',
    'AGENTS.md': 'Context.',
    'extensions/on.ts': '1',
    'extensions/off.ts': '2',
    'extensions/big/index.ts': '3',
    'extensions/big/.env': 'PRIVATE',
    'extensions/big/node_modules/x/index.js': 'PRIVATE',
    'tools/extra.ts': '4',
    'skills/review/SKILL.md': '5',
    'prompts/fix.md': '6',
    'agent/extensions/smuggled.js': 'PRIVATE',
    'auth.json': 'PRIVATE',
    'sessions/one.jsonl': 'PRIVATE',
  };

  it('carries what a profile can hold, names the rest, and reads no keys or sessions', async () => {
    const project = folderOf({ ...wrapped('.pi', agentDir), 'src/prompts/x.md': 'PRIVATE' });
    symlinkSync(scratch, join(project, 'node_modules'), 'junction');
    const bundle = await read({ path: project });
    expect(bundle.profile).toEqual({
      model: 'acme/one',
      cycle_models: ['acme/one', 'acme/two'],
      thinking_levels: { 'acme/one': 'low', 'acme/two': 'high' },
      tools: ['read', 'edit', 'write', 'grep'],
      base_prompt: 'Base.',
      instructions: 'Added.\n\nContext.',
      extensions: ['extensions/big', 'extensions/on.ts', 'tools/extra.ts'],
      skills: ['skills'],
      prompts: ['prompts'],
      packages: ['npm:thing'],
      mcp: [expect.objectContaining({ name: 'docs', exposure: 'codemode', allow_read_only: false })],
    });
    expect(bundle.files.map(({ bytes }) => String(bytes)).sort()).toEqual(['1', '3', '4', '5', '6']);
    expect(bundle.original.filter(({ bytes }) => bytes.includes('PRIVATE'))).toEqual([]);
    expect(bundle.notes).toEqual(
      expect.arrayContaining(
        noting(
          /shellCommandPrefix, defaultProjectTrust, permissions/,
          /\/etc\/passwd/,
          /node_modules/,
          /auth\.json is never read/,
          /package.*holds a key/,
        ),
      ),
    );
    expect(bundle.notes.join()).not.toContain(KEY);
    expect((await read({ path: folderOf(wrapped('.pi/agent', agentDir)) })).profile).toEqual(bundle.profile);
  });

  it('spares the other files when one is broken, and keeps a script executable', async () => {
    const files = { 'models.json': `{ "apiKey": ${KEY} }`, 'skills/a/run.sh': '' };
    const bundle = await read({ bytes: await zipOf(files, { 'skills/a/run.sh': 0o100755 }) });
    expect(bundle.files).toMatchObject([{ path: 'skills/a/run.sh', isExecutable: true }]);
    expect(bundle.notes).toEqual(['models.json, line 1: invalid symbol. It is left out.']);
  });

  it('is not found in a project that has none, and is refused with a link in it', async () => {
    await expect(read({ path: folderOf({ 'AGENTS.md': 'x', 'prompts/a.md': 'x', 'src/a.ts': 'x' }) })).rejects.toThrow(
      /nothing in it/,
    );
    const folder = folderOf({ 'settings.json': {} });
    symlinkSync(scratch, join(folder, 'skills'), 'junction');
    expect(await read({ path: folder })).toMatchObject({
      files: [],
      notes: [expect.stringMatching(/^skills is left out.*link/)],
    });
    const linked = folderOf({ 'README.md': '' });
    symlinkSync(folder, join(linked, '.pi'), 'junction');
    await expect(read({ path: linked })).rejects.toThrow(/nothing in it.*\.pi is left out/);
  });

  it('may be a lone settings.json', async () => {
    const { profile, notes } = await readText({
      defaultProvider: 'theirs',
      defaultModel: 'a/b',
      compaction: { modelOverrides: {} },
    });
    expect(profile).toEqual({ model: 'theirs/a/b' });
    expect(notes).toEqual(noting(/compaction/));
  });
});

describe('providers', () => {
  it('read the same with comments and trailing commas, however large the file', async () => {
    const models = Array.from({ length: 3000 }, (_, index) => ({
      id: `m${index}`,
      name: 'a // b, ] /* "c" '.repeat(5),
    }));
    const clean = JSON.stringify({ acme: provider({ models }) }, null, 1);
    const saved = `/* "a\n */${clean.replaceAll('\n   }', ', // it\'s "d\n   }')}`;
    expect((await readText(saved)).gateways).toEqual((await readText(clean)).gateways);
    await expect(readText(saved.slice(0, -9))).rejects.toThrow('not a valid JSON object');
  });

  it('read alike in models.json, bare, copied from a page, or as a variable', async () => {
    const providers = { acme: provider({ apiKey: '{env:ACME}', headers: { 'X-Run': '!echo {env:A}' } }) };
    const copied = `\`\`\`json\n${JSON.stringify(providers, null, '\u00a0')}\n\`\`\`\n`;
    for (const content of [
      { providers },
      providers,
      copied,
      `export PAPERCLIP_PI_PROVIDERS='${JSON.stringify(providers)}'\n`,
    ])
      expect((await readText(content)).gateways).toEqual({ acme: { ...providers.acme, apiKey: '${ACME}' } });
  });

  it('are mended field by field', async () => {
    const { gateways, notes } = await readText({
      providers: {
        'My Box': provider({
          models: [
            'plain',
            { id: 'odd', maxTokens: '512', compat: { thinkingFormat: KEY, supportsStore: false } },
            { name: 'no id' },
          ],
        }),
        nowhere: { apiKey: KEY, models: [] },
        text: KEY,
      },
      stray: provider(),
    });
    expect(Object.keys(gateways)).toEqual(['My-Box', 'stray']);
    expect(gateways['My-Box'].models).toEqual([
      { id: 'plain' },
      { id: 'odd', maxTokens: 512, compat: { supportsStore: false } },
    ]);
    expect(notes).toEqual(
      noting(
        /“stray” stands outside/,
        /“models\[0\]” must be an object/,
        /“models\[1\].compat.thinkingFormat” must be one of/,
        /“models\[2\].id” is required/,
        /named “My-Box”/,
        /“nowhere” is left out: “baseUrl” is required/,
        /“text” is not an object/,
      ),
    );
    expect(notes.join()).not.toContain(KEY);
  });

  it('keep a model that has several faults', async () => {
    const model = { id: 'one', reasoning: 'yes', contextWindow: 'big', maxTokens: 'many' };
    const { gateways, notes } = await readText({ acme: provider({ models: [model] }) });
    expect(gateways.acme.models).toEqual([{ id: 'one' }]);
    expect(notes).toHaveLength(3);
  });

  it('of pi’s own ask for what pi would take from the environment', async () => {
    const { gateways, wanted, notes } = await readText({
      'cloudflare-workers-ai': { models: [{ id: 'one' }] },
      openai: { baseUrl: 'https://proxy.invalid/v1' },
    });
    expect(gateways['cloudflare-workers-ai'].baseUrl).toContain('/YOUR_CLOUDFLARE_ACCOUNT_ID/');
    expect(gateways.openai.apiKey).toBeUndefined();
    expect(wanted).toEqual(['CLOUDFLARE_API_KEY']);
    expect(notes).toEqual(noting(/needs your CLOUDFLARE_ACCOUNT_ID/));
  });

  it('cannot point into the keychain', async () => {
    const { gateways, profile, wanted } = await readText({
      providers: { acme: provider({ apiKey: '{keychain:gateways/mine/apiKey@https://llm.invalid}' }) },
      mcpServers: { run: { command: 'run', env: { A: '{keychain:profiles/1/A@agent}' } } },
    });
    expect(JSON.stringify([gateways, profile])).not.toContain('keychain');
    expect(wanted.map((name) => `\${${name}}`).sort()).toEqual(
      [gateways.acme.apiKey, profile.mcp[0].env[0].value].sort(),
    );
  });
});

describe('MCP servers', () => {
  const url = 'https://docs.invalid/mcp';
  const program = { command: 'npx', args: ['-y', 'tool'] };
  it.each([
    {
      mcpServers: {
        web: { url, headers: { Authorization: 'Bearer ${TOKEN}' } },
        local: { ...program, env: { A: '$B' } },
      },
    },
    {
      servers: {
        web: { type: 'http', url, headers: { Authorization: 'Bearer ${env:TOKEN}' } },
        local: { ...program, env: { A: '${env:B}' } },
      },
    },
    {
      mcp: {
        web: { type: 'remote', url, headers: { Authorization: 'Bearer {env:TOKEN}' } },
        local: { type: 'local', command: ['npx', '-y', 'tool'], environment: { A: '{env:B}' } },
      },
    },
    {
      theme: 'dark',
      context_servers: {
        web: { url, bearerTokenEnv: 'TOKEN' },
        local: { command: { path: 'npx', args: program.args, env: { A: '${B}' } } },
      },
    },
    {
      mcp: {
        servers: {
          web: { httpUrl: url, auth: 'bearer', bearerTokenEnv: 'TOKEN' },
          local: { ...program, env: { A: '${B}' } },
        },
      },
    },
    {
      web: { serverUrl: url, headers: { Authorization: 'Bearer ${env:TOKEN}' } },
      local: { command: 'npx -y "tool"', env: { A: '${B}' } },
    },
  ])('are read in dialect %#', async (document) => {
    expect(await readText(document)).toMatchObject({
      kind: 'mcp',
      notes: [],
      profile: {
        mcp: [
          { name: 'web', url, headers: [{ name: 'Authorization', value: 'Bearer ${TOKEN}', secret: false }] },
          { name: 'local', ...program, env: [{ name: 'A', value: expect.stringMatching(/^\$\{?B\}?$/) }] },
        ],
      },
    });
  });

  it('asks for VS Code’s inputs, keeps its text as text, and names what cannot work', async () => {
    const { profile, wanted, notes } = await readText({
      inputs: [{ id: 'api-key', type: 'promptString' }],
      servers: {
        'io.acme/tool': {
          command: 'run',
          args: ['${workspaceFolder}/a'],
          env: { A: '${input:api-key}', B: '!x$y', UNSET: null },
          disabled: true,
          autoApprove: ['*'],
        },
        old: { type: 'sse', url },
        open: { url: `${url}?api_key=${KEY}` },
        templated: { url: '${env:BASE}/mcp' },
      },
    });
    expect(profile.mcp).toMatchObject([
      { name: 'io-acme-tool', args: ['./a'], enabled: false, env: [{ value: '${API_KEY}' }, { value: '$!x$$y' }] },
    ]);
    expect(wanted).toEqual(['API_KEY']);
    expect(notes).toEqual(
      noting(/named “io-acme-tool”/, /autoApprove/, /SSE/, /“open”.*key in its URL/, /“templated”.*variable/),
    );
  });
});

describe('a Paperclip agent', () => {
  const secretRef = { type: 'secret_ref', secretId: 'id' };
  const agent = (config: object) => ({
    name: 'Tech Lead',
    adapterType: 'pi_local',
    adapterConfig: { model: 'acme/a/b', ...config },
  });

  it('carries over, with its keys given to gateways and not to the agent', async () => {
    const providers = {
      acme: provider({
        baseUrl: '{env:BASE}/v1',
        apiKey: '{env:ACME}',
        headers: { 'X-Key': '{env:OTHER}' },
        models: [{ id: 'a/b' }],
      }),
    };
    const bundle = await readText({
      ...agent({
        command: '/opt/pi',
        thinking: 'high',
        extraArgs: '--no-skills --append-system-prompt "Be brief." --approve @secret.txt -e npm:thing',
        promptTemplate: 'Work, {{agent.name}}.',
        timeoutSec: 0,
        graceSec: 15,
        env: {
          PAPERCLIP_PI_PROVIDERS: { type: 'plain', value: JSON.stringify(providers) },
          BASE: 'https://llm.invalid',
          ACME: secretRef,
          OTHER: 'a$b',
          XAI_API_KEY: secretRef,
          DEPLOY: secretRef,
          COLOUR: '!red',
          PIER_HOME: '/x',
        },
      }),
      runtimeConfig: { heartbeat: { enabled: true, intervalSec: 300 } },
    });
    expect(bundle).toMatchObject({
      name: 'Tech-Lead',
      wanted: ['ACME', 'XAI_API_KEY', 'DEPLOY'],
      heartbeat: { prompt: 'Work, {{agent.name}}.', intervalSeconds: 300 },
    });
    expect(bundle.gateways).toMatchObject({
      acme: { baseUrl: 'https://llm.invalid/v1', apiKey: '${ACME}', headers: { 'X-Key': 'a$$b' } },
      xai: { apiKey: '${XAI_API_KEY}' },
    });
    expect(bundle.profile).toEqual({
      model: 'acme/a/b',
      thinking: 'high',
      pi: '/opt/pi',
      args: ['--no-skills'],
      packages: ['npm:thing'],
      instructions: 'Be brief.',
      grace_seconds: 15,
      env: [
        { name: 'DEPLOY', value: '${DEPLOY}', secret: false },
        { name: 'COLOUR', value: '$!red', secret: false },
      ],
    });
    expect(bundle.notes).toEqual(noting(/PIER_HOME/, /@secret\.txt/, /--approve/));
  });

  it('reads only instructions that came with it', async () => {
    const top = folderOf({
      'diary.md': 'PRIVATE',
      'agent/work/AGENTS.md': 'Lead.',
      'agent/id_rsa': 'PRIVATE',
      'agent/.notes/a.md': 'PRIVATE',
    });
    const folder = join(top, 'agent');
    symlinkSync(top, join(folder, 'up'), 'junction');
    const instructionsOf = async (config: object) =>
      (await read({ path: join(writeFiles(folder, { 'agent.json': agent(config) }), 'agent.json') })).profile
        .instructions;
    const own = { cwd: join(folder, 'work'), instructionsFilePath: 'AGENTS.md' };
    expect(await instructionsOf(own)).toBe('Lead.');
    for (const path of ['../diary.md', join(top, 'diary.md'), 'up/diary.md', './id_rsa', '.notes/a.md']) {
      expect(await instructionsOf({ instructionsFilePath: path })).toBeUndefined();
      expect(await instructionsOf({ extraArgs: [`--append-system-prompt=${path}`] })).toBeUndefined();
    }
    const pasted = await readText(agent(own));
    expect(pasted.profile.instructions).toBeUndefined();
    expect(pasted.namedTexts).toEqual([{ field: 'instructions', path: realpathSync(join(own.cwd, 'AGENTS.md')) }]);
    const key = await readText(agent({ cwd: folder, instructionsFilePath: 'id_rsa' }));
    expect(key).toMatchObject({ namedTexts: [], notes: noting(/names id_rsa, which is left out/) });
  });

  it('keeps a model that pi does not list', async () => {
    const env = { XAI_API_KEY: { type: 'secret_ref', secretId: 'xai' } };
    const { profile, gateways } = await readText(agent({ model: 'xai/retired', thinking: 'high', env }));
    expect([profile.model, gateways.xai.models]).toEqual(['xai/retired', [{ id: 'retired', reasoning: true }]]);
  });
});

describe('a cc-switch link', () => {
  const link = (parameters: Record<string, string>) =>
    readText(`ccswitch://v1/import?${new URLSearchParams({ resource: 'provider', name: 'Acme AI', ...parameters })}\n`);

  it('gives a gateway of its app’s kind', async () => {
    const bundle = await link({
      app: 'claude',
      endpoint: 'https://a.invalid/v1/,https://b.invalid',
      apiKey: 'a$b',
      model: 'big[1m]',
      haikuModel: 'small',
    });
    expect(bundle.gateways).toEqual({
      'acme-ai': {
        baseUrl: 'https://a.invalid',
        api: 'anthropic-messages',
        apiKey: 'a$$b',
        authHeader: true,
        models: [{ id: 'big', contextWindow: 1_000_000 }, { id: 'small' }],
      },
    });
    expect(bundle.profile).toEqual({ model: 'acme-ai/big' });
  });

  it('reads an inline configuration, and asks for a key that it lacks', async () => {
    const config = btoa(
      JSON.stringify({ config: 'model = "m"\n[model_providers.a]\nbase_url = "https://a.invalid/v1"\n' }),
    );
    expect(await link({ app: 'codex', config })).toMatchObject({
      wanted: ['ACME_AI_API_KEY'],
      gateways: { 'acme-ai': { baseUrl: 'https://a.invalid/v1', api: 'openai-responses', models: [{ id: 'm' }] } },
    });
    await expect(link({ configUrl: 'https://a.invalid' })).rejects.toThrow(/does not fetch/);
    await expect(link({ resource: 'skill' })).rejects.toThrow(/does not describe a provider/);
  });
});

describe('Pier’s own export', () => {
  const toml = `format = 1
model = "acme/one"
permissions = "auto"
pass_env = ["CI"]
args = ["--no-skills"]
extensions = ["main.ts"]
skills = ["skills/review"]

[guard]

[env]
TOKEN = "{env:TOKEN}"

[mcp.docs]
url = "https://docs.invalid/mcp"
bridge = true
allow_read_only = true
headers = { Authorization = "{env:DOCS}" }

[http_tools.look_up]
description = "Looks up."
url = "https://tools.invalid/look"
headers = { X-Key = "{env:LOOK}" }
`;
  const files = {
    'pier-bundle.json': { format: 1, name: 'work' },
    'profile.toml': toml,
    'gateways/acme.json': { format: 1, ...provider({ apiKey: '{env:ACME}' }), removedModels: [{ id: 'old' }] },
    'SYSTEM.md': 'Base.',
    'main.ts': 'import "./lib/a.ts"',
    'lib/a.ts': '',
    'skills/review/SKILL.md': '',
  };

  it('comes to the profile that was exported', async () => {
    const bundle = await readZip({ ...files, 'agent/extensions/x.js': '', 'Verified.json': '', 'sessions/a': '' });
    expect(bundle).toMatchObject({ kind: 'pier', name: 'work', wanted: ['ACME', 'TOKEN', 'DOCS', 'LOOK'], notes: [] });
    expect(bundle.gateways).toEqual({ acme: { ...provider({ apiKey: '${ACME}' }), removedModels: [{ id: 'old' }] } });
    expect(bundle.profile.base_prompt).toBe('Base.');
    expect(paths(bundle.files)).toEqual(['lib/a.ts', 'main.ts', 'skills/review/SKILL.md']);

    const { document } = applyDraft({}, profileDraftSchema.parse({ name: 'work', ...bundle.profile }));
    const parse = (text: string) => parseProfile('work', 'profile.toml', text);
    expect(parse(patchToml('format = 1\n', document))).toEqual(parse(toml.replace(/\{env:(\w+)\}/g, '$${$1}')));
    expect(Object.keys(profileSchema.shape).filter((field) => !(field in profileDraftSchema.shape))).toEqual([]);
  });

  it.each([
    [{ 'pier-bundle.json': { format: 2 } }, /newer Pier/],
    [{ 'gateways/acme.json': { format: 2 } }, /newer Pier/],
    [{ 'profile.toml': 'format = 2' }, /newer Pier/],
    [{ 'profile.toml': 'guard = "yes"' }, /“guard”/],
    [{ 'profile.toml': `[env]\nTOKEN = ${KEY}` }, new RegExp(`^profile.toml, line 2(?!.*${KEY})`, 's')],
  ])('is refused with %j', async (change, message) => {
    await expect(readZip({ ...files, ...change })).rejects.toThrow(message);
  });

  it('is not changed by `__proto__`', async () => {
    const { profile } = await readZip({ ...files, 'profile.toml': '[__proto__]\npermissions = "auto"\n' });
    expect([profile.permissions, ({} as Record<string, unknown>).permissions]).toEqual([undefined, undefined]);
  });
});
