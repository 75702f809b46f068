import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { openArchive } from '../../electron/imports/readers/archive.ts';
import { parseProfile } from '../../electron/profiles/profile-file.ts';
import { seriousFindings } from '../support/axe.ts';
import { electronPath, piScript } from '../support/cli.ts';
import { editJson } from '../support/files.ts';
import { useManager } from '../support/manager.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);

/** pi would run this key as a command, or expand it. */
const KEY = '!gateway-$HOME-key-0123456789';
const SECRETS = {
  tool: 'tool-token-0123456789',
  server: 'server-token-0123456789',
  variable: 'variable-token-0123456789',
  header: 'typed-into-the-file-0123456789',
};
const RULES = 'Answer as a harbour master.';

beforeAll(async () => {
  const { app, gateway, machine } = pier;
  await app.cli.addProfile('harbour', gateway.url, { key: KEY });
  await app.cli.addProfile('unused', gateway.url, { key: 'another-key-0123456789' });
  editJson(app.cli.home.gatewayFile('harbour'), { headers: { 'X-Team': 'tides', 'X-Token': SECRETS.header } });
  const kit = machine.folder('kit', {
    'tides/SKILL.md': `---\nname: tides\ndescription: Reads tide tables\n---\nOur key is ${SECRETS.tool}\n`,
    'tides/.env': 'PIN=4711',
    'code/main.ts': "import { nothing } from '../lib/nothing.ts';\nexport default nothing;\n",
    'lib/nothing.ts': 'export function nothing() {}\n',
    'private.txt': 'Not to be shared',
  });
  symlinkSync(join(kit, 'private.txt'), join(kit, 'tides', 'link.txt'));
  const secret = (name: string, value: string) => [{ name, value, secret: true }];
  await manager.page.evaluate((input) => window.pier.send({ id: -1, method: 'profiles.edit', input }), {
    name: 'harbour',
    instructions: RULES,
    thinking: 'low',
    allow: ['bash(git status)'],
    timeout_seconds: 90,
    skills: [join(kit, 'tides')],
    extensions: [join(kit, 'code', 'main.ts')],
    env: [{ name: 'PORT', value: '8080', secret: false }, ...secret('TIDE_TOKEN', SECRETS.variable)],
    mcp: [{ name: 'tides', url: `${gateway.origin}/mcp`, headers: secret('Authorization', SECRETS.server) }],
    http_tools: [
      { name: 'berths', description: 'Free berths', url: gateway.origin, headers: secret('X-Key', SECRETS.tool) },
    ],
  });
  await see.poll(() => readFileSync(app.cli.home.profileFile('harbour'), 'utf8')).toContain('berths');
  await app.inMain(({ dialog }) => {
    dialog.showSaveDialog = async ({ defaultPath }) => ({ filePath: `${process.env.HOME}/${defaultPath}` });
  });
});

function expectNoSecret(text: string) {
  for (const secret of [KEY.slice(-14), ...Object.values(SECRETS), '{keychain:']) expect(text).not.toContain(secret);
}

async function unzip(bytes: Buffer) {
  const archive = await openArchive(bytes);
  const files: Record<string, string> = {};
  const visit = async (folder: string) => {
    for (const [name, kind] of await archive.list(folder)) {
      const path = folder ? `${folder}/${name}` : name;
      if (kind === 'folder') await visit(path);
      else files[path] = String((await archive.read(path)).bytes);
    }
  };
  await visit('');
  return files;
}

test('an agent dir is confirmed in a window, is private, and is enough for a plain pi', async () => {
  const { app, gateway, machine } = pier;
  const folder = join(machine.home, 'harbour-agent');
  const { client, close } = await app.cli.link();
  await expect(client.call('exports.saveAgentDir', { profile: 'harbour' }).finally(close)).rejects.toThrow('not open');

  await manager.goTo({ section: 'profiles', id: 'harbour' });
  await manager.click('Export profile');
  const dialog = manager.page.getByRole('dialog');
  await dialog.getByRole('radio', { name: 'Agent dir with keys' }).check();
  await see(dialog).toContainText('the keys of the gateway “harbour” and the MCP server “tides”');
  await see(manager.button('Save…')).toBeDisabled();
  await dialog.getByLabel('Write my keys').check();
  expect(await seriousFindings(manager.page)).toEqual([]);

  await manager.click('Save…');
  await dialog.getByRole('button', { name: 'Trust' }).click(); // That pi would run the extension unasked.
  await see(dialog.getByRole('region', { name: 'Review' })).toBeHidden();
  await manager.click('Save…');
  await see(dialog).toContainText(`Saved ${folder}`);
  await manager.click('Done');
  for (const entry of ['', ...readdirSync(folder, { recursive: true })]) {
    const stats = statSync(join(folder, entry));
    expect([entry, stats.mode & 0o777]).toEqual([entry, stats.isDirectory() ? 0o700 : 0o600]);
  }
  expect(readdirSync(folder)).not.toContain('auth.json');
  expect(JSON.parse(readFileSync(join(folder, 'mcp.json'), 'utf8')).mcpServers.tides.headers).toEqual({
    Authorization: SECRETS.server,
  });
  expectNoSecret(await manager.received());

  const { stdout } = await execa(electronPath, [piScript, '--no-mcp', '-p', 'Ahoy'], {
    cwd: machine.home,
    env: { ...machine.env, ELECTRON_RUN_AS_NODE: '1', PI_CODING_AGENT_DIR: folder },
    extendEnv: false,
    input: '',
  });
  expect(stdout).toBe('You said: Ahoy');
  const { headers, body } = gateway.requests.find(({ prompt }) => prompt === 'Ahoy');
  expect(headers).toMatchObject({ authorization: `Bearer ${KEY}`, 'x-token': SECRETS.header });
  expect(JSON.stringify(body)).toMatch(new RegExp(`${RULES}.*Reads tide tables`));

  writeFileSync(join(folder, 'models.json'), 'mine');
  await manager.click('Export profile');
  await dialog.getByRole('radio', { name: 'Agent dir with keys' }).check();
  await dialog.getByLabel('Write my keys').check();
  await manager.click('Save…');
  await see(dialog.getByRole('alert')).toContainText('is there already');
  expect(readFileSync(join(folder, 'models.json'), 'utf8')).toBe('mine');

  await dialog.getByRole('radio', { name: 'Launch contract' }).check();
  await manager.click('Save…');
  await manager.click('Done');
  const printed = await app.cli.exec(['export', 'harbour', '--as', 'launch'], { stripFinalNewline: false });
  expect(JSON.parse(printed.stdout)).toMatchObject({ provider: 'harbour', model: 'm1' });
  expect(readFileSync(join(machine.home, 'harbour.launch.json'), 'utf8')).toBe(printed.stdout);
});

test('Paperclip’s configuration has placeholders, and imports again', async () => {
  const { cli } = pier.app;
  const { stdout, stderr } = await cli.exec(['export', 'harbour', '--as', 'paperclip']);
  expectNoSecret(stdout);
  const { adapterType, adapterConfig } = JSON.parse(stdout);
  expect(adapterType).toBe('pi_local');
  expect(adapterConfig).toMatchObject({
    model: 'harbour/m1',
    timeoutSec: 90,
    env: { PORT: '8080', HARBOUR_API_KEY: { type: 'secret_ref' }, TIDE_TOKEN: { type: 'secret_ref' } },
  });
  expect(JSON.parse(adapterConfig.env.PAPERCLIP_PI_PROVIDERS)).toMatchObject({
    harbour: { apiKey: '{env:HARBOUR_API_KEY}', headers: { 'X-Team': 'tides', 'X-Token': '{env:HARBOUR_X_TOKEN}' } },
  });
  expect(stderr).toMatch(/left out: .*mcp/);

  const { gateways } = await cli.json(['import', '-', '--name', 'clipped', '--yes'], { input: stdout });
  expect((await cli.json(['list', 'profiles'])).find(({ name }) => name === 'clipped')).toMatchObject({
    model: `${gateways[0].id}/m1`,
    thinking: 'low',
    timeout_seconds: 90,
    instructions: expect.stringContaining(RULES),
  });
});

test('a bundle holds no secret, and every field of its profile comes back', async () => {
  const { cli } = pier.app;
  cli.editProfile('harbour', {
    guard: { roots: ['docs'], endings: ['.md'] },
    sandbox: { hosts: ['example.com'] },
    rotation: { turns: 50 },
    actions: [{ name: 'Tides', prompt: 'When is high tide?', schema: '{"type": "string"}' }],
    receipt_tools: ['berths'],
  });
  const { path, variables, notes } = await cli.json(['export', 'harbour', '--as', 'bundle']);
  const files = await unzip(readFileSync(path));
  expect(Object.keys(files).sort()).toEqual([
    'APPEND_SYSTEM.md',
    'extensions/main/code/main.ts',
    'extensions/main/lib/nothing.ts',
    'gateways/harbour.json',
    'pier-bundle.json',
    'profile.toml',
    'skills/tides/SKILL.md',
  ]);
  expectNoSecret(JSON.stringify(files));
  expect(variables.sort().join(' ')).toBe(
    'BERTHS_X_KEY HARBOUR_API_KEY HARBOUR_X_TOKEN TIDES_AUTHORIZATION TIDE_TOKEN',
  );
  expect(JSON.stringify(notes)).toMatch(/\.env is left out.*link\.txt is left out.*SKILL\.md, what looks like a key/);
  expect((await cli.exec(['export', 'harbour', '--out', path])).stderr).toContain('is there already');

  const piped = await cli.exec(['export', 'harbour', '--as', 'bundle'], { encoding: 'buffer' });
  const { client, close } = await cli.link();
  const source = { base64: Buffer.from(piped.stdout).toString('base64') };
  const { id, profile, revision, code, secrets } = await client.call('bundles.open', { source, profile: 'back' });
  const keys = Object.fromEntries(secrets.map((secret, index) => [secret.id, `entered-again-${index}`]));
  await client
    .call('bundles.apply', { review: id, profile, revision, code: code.map((piece) => piece.id), keys })
    .finally(close);
  const again = await unzip(readFileSync((await cli.json(['export', 'back'])).path));
  const fieldsOf = (toml: string) => parseProfile('', '', toml.replace(/harbour-\d+/g, 'harbour'));
  expect(fieldsOf(again['profile.toml'])).toEqual(fieldsOf(files['profile.toml']));
  for (const name of Object.keys(files).filter((name) => /\.(md|ts)$/.test(name)))
    expect(again[name].trimEnd()).toBe(files[name].trimEnd());
});
