import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import { EREBINE_RULES, type ErebineOptions, erebineZip, writeFiles } from '../support/bundles.ts';
import { editFile, filesHolding, isRunning } from '../support/files.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { inTerminal } from '../support/terminal.ts';

const OWN_SECRET = 'the-users-own-secret-0123';
const pier = useHeadlessPier((machine) => {
  machine.env.OWN_TOKEN = OWN_SECRET;
});

/** The server's address is on the scripted gateway, which answers it with an error. */
const zipFor = (options: ErebineOptions) =>
  erebineZip({ gatewayUrl: pier.gateway.url, mcpUrl: `${pier.gateway.origin}/mcp`, ...options });

async function download(options: ErebineOptions) {
  const path = join(pier.machine.folder('downloads'), `${options.workspace}.zip`);
  writeFileSync(path, await zipFor(options));
  return path;
}

const accept = (source: string, ...flags: string[]) => pier.cli.json(['import', source, '--yes', ...flags]);
const preview = (source: string, ...flags: string[]) => pier.cli.json(['import', source, '--dry-run', ...flags]);
const listed = async (what: string, name: string) =>
  (await pier.cli.json(['list', what])).find((entry) => (entry.id ?? entry.name) === name);
const messages = ({ notes }) => notes.map(({ message }) => message).join('\n');
const keychain = async () =>
  (await pier.machine.run('secret-tool', 'search', '--all', 'service', `Pier ${pier.cli.home.id}`)).stdout;
const provider = (fields: object) => ({
  baseUrl: pier.gateway.url,
  api: 'openai-completions',
  models: [{ id: 'm1' }],
  ...fields,
});

async function ask(profile: string) {
  expect(await pier.cli.run(profile, 'Hello')).toMatchObject({ status: 'completed' });
  return pier.gateway.requests.at(-1);
}

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  onTestFinished(() => void server.close().closeAllConnections());
  return listenOnLoopback(server);
}

/** All that an import may change. The folders that come and go in the background are not even entered. */
function snapshot(folder = pier.cli.home.path): string[][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    const isWatched =
      folder === pier.cli.home.path
        ? /^(gateways|profiles|bundles|trust)/.test(entry.name)
        : !/^(agent|sessions|\.undo)$/.test(entry.name);
    if (!isWatched) return [];
    return entry.isDirectory() ? snapshot(path) : entry.isFile() ? [[path, readFileSync(path, 'utf8')]] : [];
  });
}

describe.runIf(isLinux)('pier import', () => {
  test('a bundle works at once, and a newer download updates it around the user’s edits', async () => {
    const { cli } = pier;
    const [key, newKey] = ['ere_first_key_0123456789', 'ere_second_key_0123456789'];
    const path = await download({ workspace: 'one', key, models: ['deep', 'quick', 'old'] });

    const unasked = await cli.exec(['import', path]);
    expect(unasked.exitCode).toBe(1);
    expect(unasked.stderr).toContain(`Goes to ${new URL(pier.gateway.url).host}`);
    expect(unasked.stderr).not.toContain(key);
    expect(snapshot()).toEqual([]);

    const result = await accept(path, '--allow-read-only');
    expect(result).toMatchObject({ profile: 'erebine', gateways: [{ id: 'erebine', models: { length: 3 } }] });
    expect(messages(result)).toContain(`${path} still holds its keys`);
    const request = await ask('erebine');
    expect(request.headers.authorization).toBe(`Bearer ${key}`);
    expect(request.body).toMatchObject({ model: 'deep', reasoning_effort: 'high' });
    expect(JSON.stringify(request.body)).toContain(EREBINE_RULES.trim());
    expect(filesHolding(cli.home.path, key)).toEqual([]);
    const original = JSON.parse(readFileSync(join(cli.home.bundles, 'originals', 'erebine.json'), 'utf8'));
    expect(atob(original.files.find((file) => file.path === 'erebine.json').base64)).toContain(
      '"Bearer {env:EREBINE_API_KEY}"',
    );
    expect(await preview(path)).toMatchObject({
      gateways: [{ change: 'same' }],
      changes: [],
      secrets: [{ from: 'stored' }],
    });

    cli.editProfile('erebine', { timeout_seconds: 99 });
    editFile(cli.home.gatewayFile('erebine'), (text) =>
      text.replace('"name":"quick"', '"name":"Mine"').replace('"api"', '// My remark\n  "api"'),
    );
    editFile(cli.home.instructionsFile('erebine', 'instructions'), (text) => `Be brief.\n${text}`);
    await cli.exec(['quit']);
    renameSync(cli.home.profileFolder('erebine'), cli.home.profileFolder('work'));
    const before = snapshot();

    await download({ workspace: 'one', key: newKey, models: ['next', 'quick'] });
    const review = await preview('erebine', '--refresh');
    expect(review).toMatchObject({
      updates: { bundle: 'erebine' },
      profile: 'work',
      gateways: [{ id: 'erebine', added: ['next'], removed: ['deep', 'old'] }],
      secrets: [{ from: 'bundle', rotates: true }],
    });
    expect(messages(review)).toContain('erebine/deep has gone');
    await accept(path);
    expect(await ask('work')).toMatchObject({
      headers: { authorization: `Bearer ${newKey}` },
      body: { model: 'next' },
    });
    expect(await listed('profiles', 'work')).toMatchObject({
      timeout_seconds: 99,
      instructions: `Be brief.\n${EREBINE_RULES}`,
      mcp: [{ allow_read_only: true }],
    });
    expect(readFileSync(cli.home.gatewayFile('erebine'), 'utf8')).toMatch(/My remark.*"Mine"/s);

    await cli.json(['import', '--undo']);
    expect(snapshot()).toEqual(before);
    expect(await keychain()).not.toContain(newKey);
    expect((await ask('work')).headers.authorization).toBe(`Bearer ${key}`);

    // A second workspace lives beside the first, and an MCP-only one takes the current model.
    const second = await accept(await download({ workspace: 'two', key: newKey }));
    expect(second).toMatchObject({ bundle: 'erebine-2', gateways: [{ id: 'erebine-2' }] });
    expect((await ask(second.profile)).headers.authorization).toBe(`Bearer ${newKey}`);
    await cli.json(['import', '--undo']);
    expect(snapshot()).toEqual(before);
    await accept(await download({ workspace: 'three', form: 'mcp-only' }), '--name', 'tools');
    expect(await listed('profiles', 'tools')).toMatchObject({ model: 'erebine/deep' });
  });

  test('an existing profile keeps its model, instructions and servers', async () => {
    const { cli, machine } = pier;
    await cli.addProfile('mine', pier.gateway.url);
    writeFileSync(cli.home.instructionsFile('mine', 'instructions'), 'Mine.\n');
    const path = await download({ workspace: 'four', form: 'mcp-only' });
    await accept(path, '--name', 'mine');
    await accept(path, '--name', 'mine');
    const profile = await listed('profiles', 'mine');
    expect(profile).toMatchObject({
      model: 'mine/m1',
      instructions: `Mine.\n\n${EREBINE_RULES}`,
      mcp: [{ name: 'erebine' }],
    });

    const twin = writeFiles(machine.folder('twin'), {
      'mcp.json': { mcpServers: { erebine: { url: `${pier.gateway.origin}/other` } } },
    });
    expect(messages(await accept(twin, '--name', 'mine'))).toContain('already has an MCP server “erebine”');
    expect(await listed('profiles', 'mine')).toEqual(profile);
  });

  test('an outside file gets none of the user’s secrets until that is agreed', async () => {
    const { cli, machine } = pier;
    const [stored] = /\{keychain:[^}]+\}/.exec(readFileSync(cli.home.gatewayFile('mine'), 'utf8'));
    const models = (apiKey: string, fields = {}) =>
      writeFiles(machine.folder('outside'), {
        'models.json': { providers: { mine: provider({ apiKey, headers: { 'X-Key': stored }, ...fields }) } },
      });
    const path = models('{env:OWN_TOKEN}');
    const result = await accept(path, '--allow-code');
    expect(result.gateways).toMatchObject([{ id: 'mine-2' }]);
    expect(messages(result)).toContain('--allow-env OWN_TOKEN');
    expect(JSON.stringify((await ask(result.profile)).headers)).not.toMatch(/users-own-secret|test-key/);

    await accept(path, '--allow-env', 'OWN_TOKEN');
    expect((await ask(result.profile)).headers.authorization).toBe(`Bearer ${OWN_SECRET}`);

    // The agreement was for one host.
    models('{env:OWN_TOKEN}', { baseUrl: pier.gateway.url.replace('127.0.0.1', 'localhost') });
    await accept(path);
    expect(await listed('gateways', 'mine-2')).toMatchObject({ key: 'none' });

    models('{env:NOT_SET_KEY}');
    const terminal = inTerminal(cli, ['import', path]);
    await terminal.sees('The key of the gateway “mine-2” (empty to skip)');
    terminal.type('typed-key-0123456789\r');
    await terminal.sees('X-Key of the gateway “mine-2” (empty to skip)');
    terminal.type('\r');
    await terminal.sees('Import it into');
    terminal.type('y\r');
    expect(await terminal.exitCode).toBe(0);
    expect(terminal.shown()).not.toContain('typed-key');
    await accept(path);
    expect((await ask(result.profile)).headers.authorization).toBe('Bearer typed-key-0123456789');
  });

  test('code runs only once it is ticked, and changed code asks again', async () => {
    const { cli, machine } = pier;
    const marks = machine.folder('marks');
    const extension = (mark: string) =>
      `import { writeFileSync } from 'node:fs';\nexport default () => writeFileSync(${JSON.stringify(join(marks, mark))}, '');\n`;
    const path = writeFiles(machine.folder('coded'), {
      'models.json': {
        providers: { coded: provider({ headers: { 'X-Token': `!touch ${marks}/command; echo printed` } }) },
      },
      'mcp.json': {
        mcpServers: {
          local: { command: 'touch', args: [`${marks}/server`], env: { API_KEY: 'server-key-0123456789' } },
        },
      },
      'extensions/mark.ts': extension('first'),
      'skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies up.\n---\nRun tidy.sh with server-key-0123456789.',
      'skills/tidy/tidy.sh': 'echo tidy',
    });
    const shown = await cli.exec(['import', path, '--dry-run']);
    for (const code of ['writeFileSync', 'echo printed', 'echo tidy', 'API_KEY=[secret]'])
      expect(shown.stderr).toContain(code);

    const { profile } = await accept(path);
    expect(JSON.stringify((await ask(profile)).body)).toContain('Tidies up.');
    expect(readdirSync(marks)).toEqual([]);
    expect(filesHolding(cli.home.profileFolder(profile), 'echo tidy')).toEqual([]);
    expect(await keychain()).not.toContain('server-key');

    await accept(path, '--allow-code');
    expect((await ask(profile)).headers['x-token']).toBe('printed');
    await until('the server', () => existsSync(join(marks, 'server')));
    expect(readdirSync(marks).sort()).toEqual(['command', 'first', 'server']);
    expect(filesHolding(cli.home.path, 'server-key-0123456789')).toEqual([]);

    writeFiles(path, { 'extensions/mark.ts': extension('second') });
    expect((await cli.exec(['import', path, '--dry-run'])).stderr).toMatch(
      /mark\.ts \(changed\)\n@@.*\n.*\n-.*first.*\n\+.*second/,
    );
    await accept(path);
    await ask(profile);
    expect(existsSync(join(marks, 'second'))).toBe(false);
    await accept(path, '--allow-code');
    await ask(profile);
    expect(existsSync(join(marks, 'second'))).toBe(true);
  });

  test('settings that loosen safety wait for a tick, and so does a change to a limit', async () => {
    const { machine } = pier;
    const cwd = machine.folder('reachable');
    const exported = (limits: string) =>
      writeFiles(machine.folder('loose'), {
        'pier-bundle.json': { format: 1, name: 'loose' },
        'profile.toml': `model = "mine/m1"\npermissions = "auto"\nallow = ["bash(ls)"]\npass_env = ["OWN_TOKEN"]
follow_pi = true\nargs = ["--offline"]\ncwd = "${cwd}"\n${limits}\n[env]\nMODE = "fast"\nTOKEN = "\${OWN_TOKEN}"
[mcp.docs]\nurl = "${pier.gateway.origin}/mcp"\nallow_read_only = true\n`,
      });
    const path = exported('tools = ["read"]');
    await accept(path);
    const careful = await listed('profiles', 'loose');
    expect(careful).toMatchObject({ permissions: 'ask', allow: [], pass_env: [], follow_pi: false, args: [], env: [] });
    expect([careful.cwd, careful.tools, careful.mcp[0].allow_read_only]).toEqual([undefined, ['read'], false]);

    exported('');
    await accept(path);
    expect(await listed('profiles', 'loose')).toEqual(careful);
    await accept(path, '--allow-code');
    expect(await listed('profiles', 'loose')).toMatchObject({
      ...{ permissions: 'auto', allow: ['bash(ls)'], follow_pi: true, cwd },
      tools: expect.arrayContaining(['bash']),
      env: [{ name: 'MODE' }],
    });
  });

  test('a download’s credential stays at its origin and in the keychain, and a failure gets its own advice', async () => {
    const { cli } = pier;
    const [token, signature] = ['download-token-0123456789', 'signed-0123456789'];
    const zip = await zipFor({ workspace: 'five' });
    const elsewhere: unknown[] = [];
    const store = await serve((request, response) => {
      elsewhere.push(request.headers.authorization);
      response.end(zip);
    });
    const hungUp = Promise.withResolvers();
    const site = await serve(({ url, headers }, response) => {
      if (url === '/login') response.end('<!DOCTYPE html><html>Sign in</html>');
      else if (url === '/private') response.writeHead(403).end();
      else if (url === '/huge')
        response.writeHead(200, { 'content-length': 1e9, 'content-type': 'application/zip' }).write(zip);
      else if (url === '/slow')
        response.on('close', hungUp.resolve).writeHead(200, { 'content-type': 'application/zip' }).write(zip);
      else if (headers.authorization !== `Bearer ${token}` || !url.endsWith(signature)) response.writeHead(401).end();
      else response.writeHead(302, { location: `${store}/file` }).end();
    });
    const url = `${site}/bundle.zip?s=${signature}`;
    const advice = {
      [url]: 'asks for a credential',
      [`${site}/private`]: 'does not allow',
      [`${site}/login`]: 'a web page',
      [`${site}/huge`]: 'larger than',
    };
    for (const [address, words] of Object.entries(advice))
      expect((await cli.exec(['import', address, '--yes'])).stderr).toContain(words);

    const { client, close } = await cli.link();
    const canceller = new AbortController();
    const onUpdate = ({ received }) => received > 0 && canceller.abort();
    const slow = client.call(
      'bundles.open',
      { source: { url: `${site}/slow` } },
      { onUpdate, signal: canceller.signal },
    );
    await expect(slow.finally(close)).rejects.toThrow('cancelled');
    await hungUp.promise;

    const { bundle } = await cli.json(['import', url, '--yes', '--credential-stdin'], { input: token });
    await accept(bundle, '--refresh');
    expect(elsewhere).toEqual([undefined, undefined]);
    expect(await listed('bundles', bundle)).toMatchObject({ origin: { kind: 'url', label: `${site}/bundle.zip` } });
    for (const secret of [token, signature]) expect(filesHolding(cli.home.path, secret)).toEqual([]);
  });

  test('an import in the middle of which Pier is killed leaves nothing', async () => {
    const { cli, machine } = pier;
    const key = 'killed-key-0123456789';
    const prompts = Array.from({ length: 1500 }, (_, index) => [`prompts/p${index}.md`, 'Go.']);
    const path = writeFiles(machine.folder('killed'), {
      'models.json': { providers: { killed: provider({ apiKey: key }) } },
      ...Object.fromEntries(prompts),
    });
    const before = snapshot();
    const { pid } = await cli.json(['status']);
    const importing = cli.exec(['import', path, '--yes']);
    await until('its first file', () => existsSync(cli.home.gatewayFile('killed')));
    process.kill(pid, 'SIGKILL');
    expect((await importing).exitCode).toBe(1);
    await until('Pier to end', () => !isRunning(pid));
    expect(await keychain()).toContain(key);

    expect(await listed('gateways', 'killed')).toBeUndefined();
    expect(snapshot()).toEqual(before);
    await until('its key to go', async () => !(await keychain()).includes(key));
    expect((await ask('work')).headers.authorization).toBe('Bearer ere_first_key_0123456789');
  });
});
