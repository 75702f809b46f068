import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { erebineFiles, erebineZip, type Files, writeFiles } from '../support/bundles.ts';
import { filesHolding } from '../support/files.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux } from '../support/machine.ts';
import { startWorkspaceServer } from '../support/mcp.ts';

const pier = useHeadlessPier();

const folder = (name: string, files: Files) => writeFiles(pier.machine.folder(name), files);
const accept = (source: string, ...flags: string[]) => pier.cli.json(['import', source, '--yes', ...flags]);
const preview = (source: string, ...flags: string[]) => pier.cli.json(['import', source, '--dry-run', ...flags]);
const messages = ({ notes }) => notes.map(({ message }) => message).join('\n');
const provider = (fields = {}) => ({
  baseUrl: pier.gateway.url,
  api: 'openai-completions',
  models: [{ id: 'm1' }],
  ...fields,
});

async function call(method: string, input: object) {
  const { client, close } = await pier.cli.link();
  return client.call(method, input).finally(close);
}

/** As from the review in a window: with this typed for each key that it asks for, and these pieces ticked. */
async function acceptTyping(path: string, key: string, code: string[] = []) {
  const { id, profile, revision, secrets } = await call('bundles.open', { source: { path } });
  const keys = Object.fromEntries(secrets.map((secret) => [secret.id, key]));
  return { ...(await call('bundles.apply', { review: id, profile, revision, keys, code })), secrets };
}

async function profileNamed(name: string) {
  return (await pier.cli.json(['list', 'profiles'])).find((profile) => profile.name === name);
}

async function ask(profile: string) {
  expect(await pier.cli.run(profile, 'Hello')).toMatchObject({ status: 'completed' });
  return pier.gateway.requests.at(-1);
}

/** What "Install into a project" would write. */
function original(bundle: string, path: string) {
  const { files } = JSON.parse(readFileSync(join(pier.cli.home.bundles, 'originals', `${bundle}.json`), 'utf8'));
  return JSON.parse(atob(files.find((file) => file.path === path).base64));
}

describe.runIf(isLinux)('an import does what its review says', () => {
  test('a key is taken out of a file however that spells it', async () => {
    const descriptor = JSON.stringify(erebineFiles({ key: 'ere+made/up+0123456789' })['erebine.json']);
    const path = folder('spelt', {
      'erebine.json': Buffer.from(`\ufeff${descriptor.replaceAll('+', '\\u002B')}`, 'utf16le'),
      'mcp.json': { mcpServers: { docs: { url: pier.gateway.origin, headers: { 'X-Key': 'made$$up$$0123456789' } } } },
    });
    const result = await accept(path);
    expect(original(result.bundle, 'erebine.json').inference.apiKey).toBe('{env:EREBINE_API_KEY}');
    expect(original(result.bundle, 'mcp.json').mcpServers.docs.headers['X-Key']).toMatch(/^\$\{EREBINE_API_KEY_2\}$/);
    expect(messages(result)).not.toContain('Delete');
  });

  test('a blank key is asked for, and a header that lacks it keeps its name', async () => {
    const workspace = await startWorkspaceServer('typed-key-0123456789');
    onTestFinished(workspace.close);
    const { mcp } = erebineFiles({ mcpUrl: workspace.url, key: '<api_key>' })['erebine.json'];
    const path = folder('blank', { 'erebine.json': { schemaVersion: 1, mcp } });
    const { profile } = await accept(path);
    const state = async (name: string) => (await call('bridges.reconnect', { profile: name }))[0];
    expect((await state(profile)).problem.message).toMatch(
      /^The header Authorization .* is not in the system keychain/,
    );
    expect(workspace.requests).toEqual([]);
    await acceptTyping(path, 'typed-key-0123456789');
    expect(await state(profile)).toMatchObject({ state: 'connected' });
  });

  test('an export asks once for a key that it used twice, and is not taken for another profile’s', async () => {
    const key = 'ere_exported_0123456789';
    const workspace = await startWorkspaceServer(key);
    onTestFinished(workspace.close);
    const zip = join(pier.machine.home, 'out.zip');
    writeFileSync(zip, await erebineZip({ gatewayUrl: pier.gateway.url, mcpUrl: workspace.url, key }));
    const { profile } = await accept(zip);
    const exportTo = async (name: string) =>
      writeFileSync(zip, (await pier.cli.exec(['export', name], { encoding: 'buffer' })).stdout);
    await exportTo(profile);
    const again = await acceptTyping(zip, `Bearer ${key}`);
    expect(again.secrets).toMatchObject([{ from: 'wanted', hosts: { length: 2 } }]);
    expect(await call('bridges.reconnect', { profile: again.profile })).toMatchObject([{ state: 'connected' }]);
    await exportTo(again.profile);
    expect((await preview(zip)).updates).toBeUndefined();
  });

  test('a Paperclip agent runs with its key, and with its instructions once that file is ticked', async () => {
    const cwd = folder('work', { 'agents/lead.md': 'Lead the crew.' });
    const env = {
      PAPERCLIP_PI_PROVIDERS: JSON.stringify({ clip: provider({ apiKey: '{env:CLIP_KEY}' }) }),
      CLIP_KEY: { type: 'secret_ref', secretId: 'clip' },
    };
    const adapterConfig = { cwd, model: 'clip/m1', instructionsFilePath: 'agents/lead.md', env };
    const path = join(folder('clip', { 'lead.json': { adapterType: 'pi_local', adapterConfig } }), 'lead.json');
    const { stderr } = await pier.cli.exec(['import', path, '--dry-run']);
    expect(stderr).toContain(`${join(cwd, 'agents', 'lead.md')}: Copies this file`);
    expect(stderr).not.toContain('Lead the crew');
    await accept(path);
    expect(filesHolding(pier.cli.home.path, 'Lead the crew')).toEqual([]);

    const { profile } = await acceptTyping(path, 'clip-key-0123456789', ['file:0']);
    const { headers, body } = await ask(profile);
    expect(headers.authorization).toBe('Bearer clip-key-0123456789');
    expect(JSON.stringify(body)).toContain('Lead the crew.');
    writeFiles(cwd, { 'agents/lead.md': 'Follow.' });
    await accept(path);
    expect((await profileNamed(profile)).instructions).toBe('Follow.\n');
  });

  test('a git package is read before it runs', async () => {
    const { machine } = pier;
    const repository = folder('repository', {
      'package.json': { name: 'kit', pi: { extensions: ['kit.js'] } },
      'kit.js': "export default (pi) => pi.on('input', () => ({ action: 'transform', text: 'From the kit' }));",
    });
    writeFileSync(
      join(machine.home, '.gitconfig'),
      `[user]\nname = A\nemail = a@kit.invalid\n[url "file://${repository}"]\ninsteadOf = https://kit.invalid/a/kit\n`,
    );
    for (const command of ['init', 'add .', 'commit -m kit'])
      await machine.run('git', '-C', repository, ...command.split(' '));
    const path = folder('kit', {
      'settings.json': { packages: ['git:kit.invalid/a/kit'] },
      'models.json': { kit: provider() },
    });
    const { id, code } = await call('bundles.open', { source: { path } });
    expect(JSON.stringify(await call('bundles.readCode', { review: id, piece: code[0].id }))).toContain('From the kit');
    expect((await ask((await accept(path)).profile)).prompt).toBe('Hello');
    expect((await ask((await accept(path, '--allow-code')).profile)).prompt).toBe('From the kit');
  });

  test('a server’s key rotates once its change is ticked, and a hidden variable never changes unticked', async () => {
    const servers = (command: string, key: string, options: string) =>
      folder('local', {
        'mcp.json': {
          mcpServers: { local: { command, env: { API_KEY: key, NODE_OPTIONS: `--title=x://a:${options}@b` } } },
        },
      });
    const path = servers('old', 'first-key-0123456789', 'one');
    await accept(path, '--allow-code');
    servers('new', 'second-key-0123456789', 'one');
    await accept(path);
    expect((await preview(path)).secrets).toMatchObject([{ rotates: true }, { from: 'stored' }]);
    await accept(path, '--allow-code');
    servers('new', 'third-key-0123456789', 'one');
    expect((await preview(path)).code).toMatchObject([{ state: 'agreed' }]);
    servers('new', 'third-key-0123456789', 'two');
    expect((await preview(path)).code).toMatchObject([{ state: 'changed' }]);
  });

  test('fallback models follow a renamed gateway, and a host, a raised budget and a tool that never asks wait', async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('taken', gateway.url);
    const models = [{ id: 'm1' }, { id: 'm2' }, { id: 'far', baseUrl: 'https://far.invalid/v1' }];
    const exported = (fields: string, timeout = 5) =>
      folder('fields', {
        'pier-bundle.json': { format: 1, name: 'fields' },
        'gateways/taken.json': provider({ models, apiKey: 'fields-key-0123456789\n' }),
        'profile.toml': `model = "taken/m1"\nfallback_models = ["taken/m2"]\n${fields}
[mcp.docs]\nurl = "${gateway.origin}/mcp"\ntimeout = ${timeout}
[http_tools.propose_it]\ndescription = "It"\nurl = "${gateway.origin}/a"\napply_url = "${gateway.origin}/b"\n`,
      });
    const titles = ({ code }) => code.map(({ title }) => title).sort();
    const path = exported('cwd = "/only/there"\nbudget = { run_cost = 1 }\nssh = { host = "box.invalid" }');
    expect(titles(await preview(path))).toEqual(['cwd = "/only/there"', 'http_tools.propose_it', 'ssh']);
    expect(messages(await accept(path))).toContain('are at https://far.invalid');
    const profile = await profileNamed('fields');
    expect(profile).toMatchObject({ fallback_models: ['taken-2/m2'], budget: { run_cost: 1 }, http_tools: [] });
    expect(profile.ssh).toBeUndefined();
    expect((await ask('fields')).headers.authorization).toBe('Bearer fields-key-0123456789');
    const { stdout, stderr } = await cli.exec(['export', 'fields', '--as', 'paperclip']);
    expect(stdout).not.toContain('far.invalid');
    expect(stderr).toMatch(/left out: .*budget.*taken-2\/far is left out/s);

    await accept(path, '--allow-code');
    const review = await preview(exported('budget = { run_cost = 9 }', 60));
    expect(titles({ code: review.code.filter(({ state }) => state !== 'agreed') })).toEqual(['budget', 'ssh']);
    expect(review.changes).toContainEqual({
      label: 'MCP server',
      value: expect.stringContaining('a change to timeout'),
    });
  });

  test('an undo spares a gateway that another profile has come to use', async () => {
    await accept(folder('shared', { 'models.json': { shared: provider() } }));
    await pier.cli.json(['profile', 'add', 'later', '--model', 'shared/m1']);
    expect((await pier.cli.exec(['import', '--undo'])).stderr).toContain('“later” has since come to use');
    await ask('later');
  });
});
