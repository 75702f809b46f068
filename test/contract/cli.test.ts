import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../build/paths.ts';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import { Cli } from '../support/cli.ts';
import { editFile, editJson } from '../support/files.ts';
import { calling, holding, startGateway, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, Machine } from '../support/machine.ts';
import { BUILT_IN_PI } from '../support/pis.ts';

const pier = useHeadlessPier();

let cwd: string;
beforeAll(async () => {
  cwd = await pier.cli.addProfile('p', pier.gateway.url);
});

describe('pier run', () => {
  test('prints replies on stdout and tool activity on stderr, and with no terminal refuses approvals', async () => {
    pier.gateway.script = calling(write('piped.txt'));
    const { exitCode, stdout, stderr } = await pier.cli.exec(['run', '--profile', 'p', 'go']);
    expect({ exitCode, stdout }).toEqual({
      exitCode: 0,
      stdout: expect.stringMatching(/^\["Refused.*nobody to ask."\]$/),
    });
    expect(stderr).toContain('› Write piped.txt');
    expect(existsSync(join(cwd, 'piped.txt'))).toBe(false);
  });

  test('reads a prompt from stdin and carries it exactly, there and back', async () => {
    const prompt = '--flag @file "quoted" \u2028 \u2029 $HOME 日本語 🙂\nsecond line';
    const result = await pier.cli.json(['run', '--profile', 'p', '-'], { input: prompt });
    expect(pier.gateway.requests[0].prompt).toBe(prompt);
    expect(result).toEqual({
      status: 'completed',
      text: `You said: ${prompt}`,
      model: 'p/m1',
      conversation: expect.any(String),
      usage: { input: 0, output: 10, cacheRead: 0, cacheWrite: 0, cost: 0 },
      receipts: [],
    });
  });

  test('puts piped input after a question', async () => {
    await pier.cli.json(['run', '--profile', 'p', 'Review this:', '-'], { input: 'a diff' });
    expect(pier.gateway.requests[0].prompt).toBe('Review this:\n\na diff');
  });

  test('keeps its default profile when another is added, and does not guess past broken settings', async () => {
    const { cli } = pier;
    await cli.json(['profile', 'add', 'aardvark', '--model', 'p/m1', '--permissions', 'auto']);
    await cli.json(['run', 'hi']);
    expect((await cli.json(['list', 'conversations']))[0].profile).toBe('p');
    editJson(cli.home.settings, { hotkey: 5 });
    expect(await cli.exec(['run', 'hi'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('settings.json: “hotkey”'),
    });
    editJson(cli.home.settings, { hotkey: undefined });
  });

  test('streams events as lines of JSON', async () => {
    const { stdout } = await pier.cli.exec(['run', '--profile', 'p', '--stream', 'hi']);
    const events = stdout.split('\n').map((line) => JSON.parse(line));
    expect([...new Set(events.map(({ type }) => type))]).toEqual([
      'turn_started',
      'configured',
      'user',
      'text',
      'reply',
      'sentence',
      'settled',
    ]);
    expect(events.flatMap(({ delta }) => delta ?? []).join('')).toBe('You said: hi');
    expect(events.at(-2)).toMatchObject({ type: 'sentence', text: 'You said: hi' });
  });

  test('works in the caller’s folder unless the profile sets one', async () => {
    const here = pier.machine.folder('work/naïve folder');
    await pier.cli.json(['profile', 'add', 'anywhere', '--model', 'p/m1']);
    await pier.cli.json(['run', '--profile', 'anywhere', 'one'], { cwd: here });
    await pier.cli.json(['run', '--profile', 'p', 'two'], { cwd: here });
    expect((await pier.cli.json(['list', 'conversations'])).slice(0, 2)).toMatchObject([
      { title: 'two', cwd },
      { title: 'one', cwd: here },
    ]);
  });

  test.runIf(isLinux)('continues a conversation after a restart, and lists it without starting pi', async () => {
    const { cli, gateway } = pier;
    const { conversation } = await cli.run('p', 'remember the harbour');
    await cli.exec(['quit']);
    expect((await cli.json(['list', 'conversations']))[0]).toMatchObject({
      id: conversation,
      profile: 'p',
      title: 'remember the harbour',
    });
    expect(await cli.processes()).toEqual([]);

    expect((await cli.json(['run', '--conversation', conversation, 'again'])).conversation).toBe(conversation);
    expect(JSON.stringify(gateway.requests.at(-1).body)).toContain('You said: remember the harbour');
  });

  test.runIf(isLinux)('reports Ctrl+C as an aborted turn, with the text so far', async () => {
    pier.gateway.script = holding().script;
    const client = pier.cli.exec(['run', '--profile', 'p', '--stream', 'hi']);
    for await (const line of client) if (line.includes('"delta"')) client.kill('SIGINT');
    const { exitCode, stdout } = await client;
    expect(exitCode).toBe(1);
    expect(
      stdout
        .split('\n')
        .slice(-3)
        .map((line) => JSON.parse(line)),
    ).toMatchObject([{ text: 'First part. ' }, { type: 'sentence' }, { type: 'settled', status: 'aborted' }]);
  });

  test.runIf(isLinux)('asks on its terminal, where what was typed ahead answers nothing', async () => {
    pier.gateway.script = calling(write('typed-ahead.txt'), write('agreed.txt', 'a\u001b[2Kb'));
    const command = `'${process.execPath}' '${pier.cli.script}' run --profile p go`;
    const terminal = execa('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
      env: pier.machine.env,
      extendEnv: false,
    });
    let screen = '';
    terminal.stdout.on('data', (text) => {
      screen += text;
    });
    terminal.stdin.write('y\ny');
    for (const [index, answer] of ['\r', 'y\r'].entries()) {
      await expect.poll(() => screen.split('Allow? [y/N]').length - 1).toBe(index + 1);
      terminal.stdin.write(answer);
    }
    await terminal;
    expect(screen).toContain(`pi asks: Write ${join(cwd, 'agreed.txt')}`);
    expect(screen).toContain('+ a\\u{1b}[2Kb');
    expect(['typed-ahead.txt', 'agreed.txt'].filter((file) => existsSync(join(cwd, file)))).toEqual(['agreed.txt']);
  });
});

describe('bad input names the cause and the next step', () => {
  test.each(['openai-completions', 'openai-responses', 'anthropic-messages', 'google-generative-ai'])(
    'a wrong key or model, on %s',
    async (api) => {
      await pier.cli.addProfile(api, pier.gateway.url, { api });
      const failWith = (status, message) => () => ({ error: { status, body: { error: { code: status, message } } } });
      pier.gateway.script = failWith(401, 'Incorrect API key');
      expect(await pier.cli.run(api, 'hi')).toMatchObject({
        exitCode: 1,
        status: 'failed',
        error: expect.stringMatching(/refused the key\. Enter a valid key/),
      });
      pier.gateway.script = failWith(404, 'The model m1 does not exist');
      expect((await pier.cli.run(api, 'hi')).error).toMatch(/does not know the model “m1”\. Correct/);
    },
  );

  test.each(['openai-completions', 'openai-responses', 'anthropic-messages', 'google-generative-ai'])(
    'a dead URL, on %s, with no retries',
    async (api) => {
      const dead = await startGateway();
      dead.close();
      await pier.cli.addProfile(`dead-${api}`, dead.url, { api });
      const { stderr } = await pier.cli.exec(['run', '--profile', `dead-${api}`, 'hi']);
      expect(stderr).toBe(
        `pier: Could not reach the gateway “dead-${api}” at ${dead.origin}: nothing is listening there. Start the server, or correct its URL.`,
      );
    },
  );

  test('a URL that leads to a web page', async () => {
    const site = createServer((_, response) => response.setHeader('content-type', 'text/html').end('<h1>Sign in</h1>'));
    await pier.cli.addProfile('site', await listenOnLoopback(site));
    const { error } = await pier.cli.run('site', 'hi');
    site.close().closeAllConnections();
    expect(error).toMatch(/answered with a web page.*end in \/v1/);
  });

  test('a missing folder', async () => {
    const gone = await pier.cli.addProfile('homeless', pier.gateway.url);
    rmSync(gone, { recursive: true });
    expect((await pier.cli.run('homeless', 'hi')).error).toBe(
      `The working folder ${gone} does not exist. Choose another folder, or create this one.`,
    );
  });

  test.each([
    [['run', '--profile', 'nobody', 'hi'], 'There is no profile “nobody”'],
    [['run', '--conversation', '0e1d2c3b-0000-4000-8000-00000000000f', 'hi'], 'There is no conversation “0e1d'],
    [['profile', 'add', 'x', '--model', 'p/m2'], 'has no model “m2”. Add it to the gateway, or choose one of: m1.'],
    [['profile', 'add', 'x', '--model', 'nowhere/m1'], 'There is no gateway “nowhere”'],
    [['profile', 'add', 'P', '--model', 'p/m1'], 'There is already a profile “p”'],
  ])('pier %j', async (args, message) => {
    expect(await pier.cli.exec(args)).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  test.each([
    [['run', '--profile', '../p', 'hi'], '“profile” may hold letters'],
    [['run', '--profile', 'p', ' '], '“prompt” is empty'],
    [['gateway', 'add', 'x', '--url', 'example.com', '--model', 'm'], 'starts with https:// or http://'],
    [
      ['gateway', 'add', 'x', '--url', 'https://me:pw@example.com', '--model', 'm'],
      'must not hold a user name or password',
    ],
    [['gateway', 'add', 'x', '--url', 'https://example.com', '--model', 'm', '--key-stdin'], '“key” is empty'],
    [['gateway', 'add', 'x', '--model', 'm'], '--url is required'],
  ])('a malformed argument exits 2: pier %j', async (args, message) => {
    expect(await pier.cli.exec(args)).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  test.each([
    ['nonsense'],
    ['run'],
    ['run', '--timeout', 'soon', 'hi'],
    ['list', 'cats'],
    ['profile', 'add'],
    ['gateway'],
  ])('wrong usage exits 2: %s', async (...args) => {
    expect(await pier.cli.exec(args)).toMatchObject({ exitCode: 2, stdout: '' });
  });
});

describe('files edited by hand', () => {
  test('a broken gateway or field is named, and spares the rest', async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('flawed', gateway.url);
    editJson(cli.home.gatewayFile('flawed'), { models: [{ id: 'm1', contextWindow: 'big' }] });
    writeFileSync(cli.home.gatewayFile('torn'), '{\n  "baseUrl": ');
    expect((await cli.run('flawed', 'hi')).status).toBe('completed');

    const { stderr } = await cli.exec(['list', 'gateways']);
    expect(stderr).toContain('flawed.json: “models[0].contextWindow” must be of type number');
    expect(stderr).toContain('torn.json, line 2: value expected');
  });

  test('a save keeps comments and unknown fields, in a file as Windows saves it', async () => {
    const { cli, gateway } = pier;
    const file = cli.home.gatewayFile('kept');
    const lines = [
      '\uFEFF{',
      '  // mine',
      `  "baseUrl": "${gateway.url}",`,
      '  "future": 1,',
      '  "models": [{ "id": "m1", "compat": { "supportsStore": false } },],',
      '}',
    ];
    writeFileSync(file, lines.join('\r\n'));
    const saved = await cli.json(['gateway', 'add', 'kept', '--url', gateway.url, '--model', 'm2']);
    expect(saved).toMatchObject({ models: [{ id: 'm1' }, { id: 'm2' }], problems: [] });
    expect(readFileSync(file, 'utf8')).toMatch(/\/\/ mine[\s\S]*"future": 1[\s\S]*"supportsStore": false/);
  });

  test('a mistake in a profile names the file and the field or line', async () => {
    const { cli, gateway } = pier;
    await cli.addProfile('mistaken', gateway.url);
    const file = cli.home.profileFile('mistaken');
    editFile(file, (text) => text.replace('"ask"', '"always"'));
    expect((await cli.run('mistaken', 'hi')).error).toContain(
      `${file}: “permissions” must be one of ask, edit, deny, auto. Correct it in that file (line 4).`,
    );
    writeFileSync(file, 'model = "p/m1"\ntools = ["raed"]\n');
    expect((await cli.run('mistaken', 'hi')).error).toContain('“tools[0]” must be one of read, bash');
    writeFileSync(file, 'model = "p/m1"\ntimeout = 1\n');
    expect((await cli.exec(['list', 'profiles'])).stderr).toContain('does not know the field “timeout”');
    writeFileSync(file, 'format = 1\nmodel = "unclosed\n');
    expect((await cli.run('mistaken', 'hi')).error).toContain(`${file}, line 2`);
  });

  test('a file from a newer Pier is refused and left as it is', async () => {
    const file = pier.cli.home.gatewayFile('newer');
    writeFileSync(file, '{"format": 2}');
    expect(
      (await pier.cli.exec(['gateway', 'add', 'newer', '--url', pier.gateway.url, '--model', 'm'])).stderr,
    ).toContain('newer Pier');
    expect(readFileSync(file, 'utf8')).toBe('{"format": 2}');
  });
});

test('lists the built-in pi', async () => {
  expect(await pier.cli.json(['list', 'installs'])).toContainEqual(
    expect.objectContaining({ version: BUILT_IN_PI, source: 'built-in' }),
  );
});

test('commands that start at once share one app', async () => {
  await pier.cli.exec(['quit']);
  const statuses = await Promise.all([1, 2, 3].map(() => pier.cli.json(['status'])));
  expect(new Set(statuses.map(({ pid }) => pid)).size).toBe(1);
});

test.runIf(isLinux)(
  'with no display, npm start says so, plays the Tour and leaves nothing running',
  async ({ onTestFinished }) => {
    const machine = new Machine();
    const cli = new Cli(machine);
    onTestFinished(() => cli.exec(['quit']).then(() => machine.stop()));
    const { exitCode, stdout, stderr } = await machine.run(process.execPath, join(root, 'build', 'tasks.ts'), 'start');

    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: expect.stringContaining('There is no display') });
    expect(stdout).toMatch(/scripted[\s\S]*4\.4 m at 21:52[\s\S]*I wrote/);
    expect(readFileSync(join(cli.home.scratchFolder('tour'), 'high-tide.md'), 'utf8')).toContain('4.4 m at 21:52');
    expect((await cli.exec(['status', '--no-start'])).stderr).toContain('not running');
  },
);
