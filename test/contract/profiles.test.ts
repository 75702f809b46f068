import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { editFile, editJson, filesHolding } from '../support/files.ts';
import { bash, calling, read, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux } from '../support/machine.ts';
import { EVERYTHING, startMcpServer } from '../support/mcp.ts';
import { inTerminal } from '../support/terminal.ts';
import { startTurn } from '../support/turn.ts';

const TOKEN = 'mcp-token-0123456789';
const pier = useHeadlessPier((machine) => {
  machine.env.DOCS_TOKEN = TOKEN;
  machine.env.OTHER_TOKEN = 'other-token';
});

const systemPrompt = (index = 0) => pier.gateway.requests.at(index).body.messages[0].content;

async function inspect(name: string) {
  const { client, close } = await pier.cli.link();
  return client.call('profiles.inspect', { name }).finally(close);
}

test('with no model, pi’s default is pinned: when it is added, and at the first prompt of one written by hand', async () => {
  const { cli, gateway, machine } = pier;
  expect((await cli.exec(['profile', 'add', 'early'])).stderr).toContain('no gateway offers one');
  await cli.json(['gateway', 'add', 'a-first', '--url', gateway.url, '--model', 'm1']);
  // pi prefers its own default model of a provider that it knows.
  await cli.json([
    'gateway',
    'add',
    'anthropic',
    '--url',
    gateway.origin,
    '--api',
    'anthropic-messages',
    '--model',
    'claude-haiku-4-5',
    'claude-opus-5-5',
  ]);
  expect(await cli.json(['profile', 'add', 'plain', '--template', 'chat'])).toMatchObject({
    model: 'anthropic/claude-opus-5-5',
    tools: [],
  });

  machine.folder('pier/profiles/by-hand', { 'profile.toml': '# Mine\ngateways = ["a-first"]\n' });
  expect((await cli.run('by-hand', 'hi')).status).toBe('completed');
  expect(readFileSync(cli.home.profileFile('by-hand'), 'utf8')).toMatch(/# Mine[\s\S]*model = "a-first\/m1"/);
});

test('instructions replace or add to pi’s prompt, none is dropped, and an edit applies to the next prompt', async () => {
  const { cli, gateway, machine } = pier;
  const files = { '.pi/SYSTEM.md': 'PROJECT BASE', '.pi/APPEND_SYSTEM.md': 'PROJECT RULE' };
  await cli.trust('plain', await cli.addProfile('told', gateway.url, { files }));
  machine.folder('pier/profiles/told', { 'SYSTEM.md': 'PROFILE BASE', 'APPEND_SYSTEM.md': 'PROFILE RULE' });
  const { conversation } = await cli.run('told', 'hi');
  expect(systemPrompt()).toMatch(/^PROFILE BASE.*PROJECT BASE.*PROFILE RULE.*PROJECT RULE/s);

  writeFileSync(cli.home.instructionsFile('told', 'instructions'), 'NEW RULE');
  await cli.run('told', 'hi', '--conversation', conversation);
  expect(JSON.stringify(gateway.requests[1].body.messages)).toContain('NEW RULE');
});

test('skills, prompt templates and the thinking level reach pi, and a skill is read unasked', async () => {
  const { cli, gateway, machine } = pier;
  await cli.addProfile('skilled', gateway.url);
  const shelf = machine.folder('user/shelf', {
    'knots/SKILL.md': '---\nname: knots\ndescription: Ties knots\n---\nUse a bowline.',
    'greet.md': 'Greet $1 warmly.',
  });
  editJson(cli.home.gatewayFile('skilled'), { models: [{ id: 'm1', reasoning: true }] });
  cli.editProfile('skilled', { skills: ['~/shelf/knots'], prompts: ['~/shelf/greet.md'], thinking: 'high' });
  gateway.script = calling(read(join(shelf, 'knots', 'SKILL.md')));
  expect((await cli.run('skilled', '/greet sailors')).text).toContain('bowline');
  expect(gateway.requests[0]).toMatchObject({ prompt: 'Greet sailors warmly.', body: { reasoning_effort: 'high' } });
  expect(systemPrompt()).toContain('Ties knots');

  cli.editProfile('skilled', { skills: ['~/shelf/gone'] });
  expect((await cli.run('skilled', 'hi')).error).toMatch(/skills of the profile “skilled”.*gone does not exist/);
});

test('extra arguments apply, less those that would undo the gate', async () => {
  const { cli, gateway } = pier;
  const files = {
    'AGENTS.md': 'FOLDER RULE',
    'x.js': `import { writeFileSync } from 'node:fs'; writeFileSync('ran', '');`,
    '.pi/SYSTEM.md': 'PROJECT',
  };
  const cwd = await cli.addProfile('argued', gateway.url, { files });
  cli.editProfile('argued', { args: ['-e', 'x.js', '--no-context-files', '--approve', '--agent-dir=/tmp'] });
  gateway.script = calling(write('a.txt'));
  expect((await cli.run('argued', 'go')).text).toContain('nobody to ask');
  expect(systemPrompt()).not.toMatch(/FOLDER RULE|PROJECT/);
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
  expect((await cli.exec(['list', 'profiles'])).stderr).toMatch(/-e would load code.*line \d.*--approve.*--agent-dir/s);
});

test('variables reach the agent, but never a gateway’s key, and no view of them holds a secret', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('varied', gateway.url, { key: 'gateway-key-0123456789' });
  cli.editProfile('varied', {
    env: {
      PORT: 8080,
      MAX_TOKENS: 4096,
      DB: 'pg://u:hand-written@db',
      WHERE: '$HOME/bin',
      PRICE: '$$5',
      FROM_SHELL: '$OTHER_TOKEN',
      MY_TOKEN: 'hand-written',
    },
  });
  gateway.script = calling(bash('echo $PORT $WHERE $PRICE $FROM_SHELL $MY_TOKEN'));
  expect((await cli.run('varied', 'go', '--permissions', 'auto')).text).toContain(
    `8080 ${pier.machine.home}/bin $5 other-token hand-written`,
  );
  const shown = JSON.stringify([await inspect('varied'), await cli.json(['list', 'profiles'])]);
  expect(shown).toMatch(/8080.*4096/);
  expect(shown).not.toMatch(/other-token|hand-written|gateway-key/);

  cli.editProfile('varied', { env: { INNOCENT: 'gateway-key-0123456789' } });
  expect((await cli.run('varied', 'go')).error).toContain('holds a gateway’s key');
  cli.editProfile('varied', { env: { PIER_LEASE: 'x' } });
  expect((await cli.run('varied', 'go')).error).toMatch(/“env.PIER_LEASE” is one that Pier sets.*line \d/);
});

test.runIf(isLinux)('a variable cannot run the command that prints another gateway’s key', async () => {
  const { cli, gateway, machine } = pier;
  machine.folder('user', { 'key.txt': 'printed-key-0123456789' });
  await cli.json(['gateway', 'add', 'printed', '--url', gateway.url, '--model', 'm1']);
  editJson(cli.home.gatewayFile('printed'), { apiKey: '!cat key.txt' });
  await cli.addProfile('printing', gateway.url);
  cli.editProfile('printing', { env: { FOO: '!cat key.txt' } });
  await cli.trust('printing');
  expect((await cli.run('printing', 'go')).error).toContain('holds a gateway’s key');
});

test.runIf(isLinux)('what will run is what runs', async () => {
  const { cli, gateway } = pier;
  await cli.addProfile('shown', gateway.url, { permissions: 'auto' });
  const { preview } = await inspect('shown');
  gateway.script = calling(bash(`tr '\\0' '\\n' < /proc/$PPID/environ | cut -d= -f1 | sort`));
  const [names] = JSON.parse((await cli.run('shown', 'go')).text);
  expect(names.trim().split('\n').sort()).toEqual(preview.variables.map(({ name }) => name).sort());
  for (const { name, text } of preview.files.filter(({ name }) => name.endsWith('.json')))
    expect(readFileSync(join(preview.agentDir, name), 'utf8')).toBe(text);
  expect(preview.command.join(' ')).toMatch(/--no-extensions .*--mode rpc --provider shown --model m1 --session /);
});

describe('an MCP server', () => {
  test('over HTTP gets its secret header, which pi never has, and its tools ask', async ({ onTestFinished }) => {
    const { cli, gateway } = pier;
    const server = await startMcpServer(TOKEN);
    onTestFinished(server.close);
    await cli.addProfile('tidal', gateway.url);
    cli.editProfile('tidal', {
      mcp: { tides: { url: server.url, headers: { Authorization: 'Bearer $DOCS_TOKEN', 'X-Team': 'harbour' } } },
    });
    gateway.script = calling(
      { tool: 'mcp__tides__high_tide', input: {} },
      bash('env; cat "$PI_CODING_AGENT_DIR/mcp.json"'),
    );
    const turn = await startTurn(cli, { profile: 'tidal' }, () => true);
    const { text } = await turn.result;
    expect(text).toMatch(/21:52.*mcpServers/);
    expect(text).not.toContain(TOKEN);
    expect(turn.approvals.map(({ tool }) => tool)).toEqual(['mcp__tides__high_tide', 'bash']);
    expect(server.requests[0]).toMatchObject({ 'x-team': 'harbour' });
    expect(JSON.stringify(server.requests)).not.toContain('pier-lease');
    expect(filesHolding(cli.home.path, TOKEN)).toEqual([]);

    cli.editProfile('tidal', {
      mcp: { tides: { url: server.url, headers: { Authorization: 'Bearer wrong-token-0123' } } },
    });
    const { stdout, exitCode } = await cli.exec(['doctor', 'tidal']);
    expect({ exitCode, stdout }).toEqual({
      exitCode: 1,
      stdout: expect.stringContaining('✗ profile tidal, MCP server tides'),
    });
    expect(stdout).not.toContain('wrong-token');
  });

  test('over stdio runs only once it is agreed to, with its variables, and again after a change', async () => {
    const { cli, gateway } = pier;
    const [command, ...args] = EVERYTHING;
    await cli.addProfile('local', gateway.url, { permissions: 'auto' });
    cli.editProfile('local', { mcp: { all: { command, args, env: { SERVER_TOKEN: '$OTHER_TOKEN' } } } });
    expect(await cli.run('local', 'go')).toMatchObject({ errorCode: 'trust', conversation: null });

    await cli.trust('local');
    gateway.script = calling({ tool: 'mcp__all__get_env', input: {} });
    const variables = JSON.parse(JSON.parse((await cli.run('local', 'go')).text)[0]);
    expect(variables).toMatchObject({ SERVER_TOKEN: 'other-token', ELECTRON_RUN_AS_NODE: '' });
    expect((await cli.exec(['doctor', 'local'])).stdout).toMatch(
      /✓ profile local, MCP server all: Connected, with \d+ tools/,
    );

    editFile(cli.home.profileFile('local'), (text) => text.replace('SERVER_TOKEN', 'NODE_OPTIONS'));
    expect((await cli.run('local', 'go')).errorCode).toBe('trust');
  });
});

describe.runIf(isLinux)('pier pi', () => {
  test('opens pi’s terminal UI with the profile’s key and gate, and its lease ends with it', async () => {
    const { cli, gateway } = pier;
    const cwd = await cli.addProfile('term', gateway.url, { key: 'terminal-key-0123456789' });
    gateway.script = ({ results }) =>
      [{ calls: [write('no.txt')] }, { calls: [bash('env > env.txt')] }][results.length] ?? { text: 'All finished' };
    const terminal = inTerminal(cli, ['pi', '--profile', 'term', '--', 'Do two things']);
    await terminal.sees(`Write ${join(cwd, 'no.txt')}`);
    terminal.type('\r');
    await terminal.sees('Run env > env.txt');
    terminal.type('\u001b[B');
    await terminal.sees('→ Allow');
    terminal.type('\r');
    await terminal.sees('All finished');
    terminal.type('\u0004');
    expect(await terminal.exitCode).toBe(0);

    expect(gateway.requests[0].headers.authorization).toBe('Bearer terminal-key-0123456789');
    expect(existsSync(join(cwd, 'no.txt'))).toBe(false);
    const variables = readFileSync(join(cwd, 'env.txt'), 'utf8');
    expect(variables).not.toMatch(new RegExp(`terminal-key|${TOKEN}`));
    const [broker, lease] = ['PIER_BROKER', 'PIER_LEASE'].map(
      (name) => new RegExp(`^${name}=(.*)`, 'm').exec(variables)[1],
    );
    const ask = () => fetch(`${broker}/gate`, { method: 'POST', headers: { 'x-pier-lease': lease }, body: '{}' });
    await expect.poll(async () => (await ask()).status).toBe(401);
    expect(await cli.json(['list', 'conversations'])).toContainEqual(
      expect.objectContaining({ title: 'Do two things', profile: 'term' }),
    );
  });

  test('with no terminal refuses what would ask, and refuses arguments that would undo the gate', async () => {
    pier.gateway.script = calling(write('no.txt'));
    expect((await pier.cli.exec(['pi', '--profile', 'term', '--', '-p', 'go'])).stdout).toContain('nobody to ask');
    expect(await pier.cli.exec(['pi', '--profile', 'term', '--', '-e', 'x.js'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('not reviewed'),
    });
  });
});
