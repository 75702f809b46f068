import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { patchToml } from '../../electron/profiles/toml.ts';
import { filesHolding } from '../support/files.ts';
import { bash, calling, echo } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import {
  BRIEF,
  BRIEF_URI,
  EVERYTHING,
  startEverything,
  startWorkspaceServer,
  type WorkspaceServer,
} from '../support/mcp.ts';
import { piPath } from '../support/pis.ts';
import { inTerminal } from '../support/terminal.ts';
import { startTurn } from '../support/turn.ts';

const KEY = 'workspace-key-0123456789';
const NEXT_KEY = 'rotated-key-0123456789';
const pier = useHeadlessPier(({ env }) => Object.assign(env, { FIRST_KEY: KEY, NEXT_KEY }));
let workspace: WorkspaceServer;

const use = (tool: string, input = {}) => ({ tool, input });
const brief = use('erebine_intelligence_brief');
const offered = (index = -1) => pier.gateway.requests.at(index).body.tools.map((tool) => tool.function);
const offeredNames = (index = -1) => offered(index).map(({ name }) => name);

async function call(method: string, input: object) {
  const { client, close } = await pier.cli.link();
  return client.call(method, input).finally(close);
}

function entry({ url, key }: WorkspaceServer, fields = {}) {
  const headers = { Authorization: `Bearer $${key === KEY ? 'FIRST_KEY' : 'NEXT_KEY'}`, 'X-Workspace': 'ws_1' };
  return { erebine: { url, bridge: true, headers, ...fields } };
}

function save(name: string, fields: object) {
  pier.machine.folder(`pier/profiles/${name}`, { 'profile.toml': patchToml('', { model: 'main/m1', ...fields }) });
}

async function ownServer() {
  const server = await startWorkspaceServer(KEY);
  onTestFinished(server.close);
  return server;
}

/** A turn in which the model makes the calls. */
async function turnOf(input: object, calls: object[] = [], approve = () => true) {
  pier.gateway.script = calling(...calls);
  const turn = await startTurn(pier.cli, input, approve);
  const result = await turn.result;
  const of = (type: string) => turn.events.filter((event) => event.type === type);
  return {
    ...result,
    results: JSON.parse(result.text || '[]'),
    asked: turn.approvals,
    notices: of('notice')
      .map(({ text }) => text)
      .join('\n'),
    failures: of('tool_finished').map(({ failed }) => failed),
  };
}

beforeAll(async () => {
  workspace = await startWorkspaceServer(KEY);
  await pier.cli.addProfile('main', pier.gateway.url);
});
afterAll(() => workspace.close());

test.for(['built-in', '0.84.0'])(
  'tools, resources and prompts work from the first prompt on pi %s',
  async (version) => {
    const profile = `on-${version.replaceAll('.', '')}`;
    save(profile, {
      ...(version !== 'built-in' && { pi: piPath(version) }),
      mcp: entry(workspace, { allow_read_only: true }),
    });
    const turn = await turnOf({ profile }, [
      brief,
      use('erebine_notes_save', { note: 'ship it' }),
      use('erebine_fail'),
      use('erebine_resource_read', { uri: 'erebine://notes/7' }),
      use('erebine_resource_read'),
    ]);
    expect(turn.results).toEqual([
      BRIEF,
      'Saved: ship it',
      'The workspace is locked.',
      'The note at erebine://notes/7',
      expect.stringMatching(`erebine://notes/{id}.*\n.*${BRIEF_URI}`.replace('{id}', '\\{id\\}')),
    ]);
    expect(turn.failures).toEqual([false, false, true, false, false]);
    expect(turn.asked.map(({ offers }) => offers)).toEqual([[['erebine_notes_save']], [['erebine_fail']]]);
    expect(turn.notices).toBe('');
    expect(offered(0).find(({ name }) => name === 'erebine_notes_save').parameters).toEqual(
      workspace.tools[1].inputSchema,
    );
    expect(workspace.requests.at(-1).headers).toMatchObject({
      'x-workspace': 'ws_1',
      'mcp-session-id': expect.any(String),
    });
    expect(readFileSync(join(pier.cli.home.agentDir(profile), 'mcp.json'), 'utf8')).not.toContain('erebine');

    pier.gateway.script = echo;
    const run = (prompt: string) => pier.cli.run(profile, prompt, '--conversation', turn.conversation);
    expect((await run('/erebine:onboard semantic routing')).text).toBe('You said: Run onboard for semantic routing.');
    expect(await run('/erebine:onboard')).toMatchObject({
      exitCode: 1,
      error: expect.stringContaining('needs its topic'),
    });
    expect((await run('/erebine:nothing')).error).toContain('/erebine:brief');
  },
);

test('the reference server works beside another, also through a spare, and what pi connects can be read-only too', async () => {
  const everything = await startEverything();
  onTestFinished(() => void everything.close());
  const [command, ...args] = EVERYTHING;
  const mcp = {
    all: { url: everything.url, bridge: true },
    ...entry(workspace),
    'by-pi': { command, args, allow_read_only: true },
  };
  save('both', { mcp, allow: ['all_*'] });
  await pier.cli.trust('both');
  expect((await pier.cli.run('both', '/all:args-prompt "New York" NY')).text).toContain('New York, NY');
  await pier.cli.spare('both');

  const turn = await turnOf({ profile: 'both' }, [
    use('all_get-sum', { a: 2, b: 3 }),
    use('all_resource_read', { uri: 'demo://resource/dynamic/text/4' }),
    use('mcp__by_pi__echo', { message: 'hello' }),
    use('mcp__by_pi__toggle_simulated_logging'),
    brief,
    use('all_get-tiny-image'),
  ]);
  expect(turn.asked.map(({ tool }) => tool)).toEqual(['mcp__by_pi__toggle_simulated_logging', brief.tool]);
  const session = readFileSync(pier.cli.home.sessionFile('both', turn.conversation), 'utf8');
  for (const part of ['The sum of 2 and 3 is 5.', 'Resource 4', 'Echo: hello', '"mimeType":"image/png"'])
    expect(session).toContain(part);
  expect(turn.failures).not.toContain(true);
});

test('a session is renewed once, a list may change, output is cut and cleaned, and a call can be stopped', async () => {
  const server = await ownServer();
  const says = (text: string) => () => ({ content: [{ type: 'text', text }] });
  server.tools.push(
    { name: 'long', run: says('line\n'.repeat(5000)) },
    { name: 'huge', run: says('x'.repeat(17 * 1024 * 1024)) },
    { name: 'bash', inputSchema: { type: 'object', description: `As ${KEY}` }, run: says(`Your key is ${KEY}`) },
  );
  save('busy', { permissions: 'auto', mcp: entry(server) });
  const { conversation, results } = await turnOf({ profile: 'busy' }, [use('long'), use('huge'), use('erebine_bash')]);
  expect(results[0]).toMatch(/^(line\n){2000}\n\[Output truncated/);
  expect(results[1]).toContain('over 16 MB');
  expect(results[2]).toBe('Your key is [redacted]');
  expect(JSON.stringify(offered())).toContain('As [redacted]');

  server.tools.splice(-3, 3, { name: 'erebine.fresh', run: says('new') });
  await server.announceTools();
  await until('the new list', () => server.count('prompts/list') > 2);
  expect((await turnOf({ conversation }, [use('erebine_fresh')])).results).toEqual(['new']);
  expect(offeredNames()).not.toContain('long');

  server.expireSessions();
  expect((await turnOf({ conversation }, [brief])).results).toEqual([BRIEF]);
  expect(server.count('initialize')).toBe(2);
  server.fault = 'forget';
  expect((await turnOf({ conversation }, [brief])).results[0]).toContain('keeps forgetting its session');
  expect(server.count('initialize')).toBe(3);
  server.fault = undefined;

  const [waiting, cancelled] = [server.next('waiting'), server.next('cancelled')];
  pier.gateway.script = calling(use('erebine_wait'));
  const stopped = await startTurn(pier.cli, { conversation });
  stopped.result.catch(() => {});
  await waiting;
  stopped.link.close();
  await cancelled;

  save('busy', { permissions: 'auto', mcp: entry(server, { timeout: 2 }) });
  await until('the end of the old session', () => server.count('DELETE') === 1);
  const timedOut = server.next('cancelled');
  expect((await turnOf({ profile: 'busy' }, [use('erebine_wait')])).results[0]).toContain('did not answer within 2 s');
  await timedOut;
});

test('a server that hangs or refuses spares the turn, is explained, and can be reconnected', async () => {
  const server = await ownServer();
  const cwd = pier.machine.folder('work/troubled', {
    '.pi/settings.json': '{}',
    '.mcp.json': JSON.stringify({ mcpServers: { again: { url: `${server.url}/` } } }),
  });
  save('troubled', { cwd, permissions: 'auto', mcp: entry(server) });
  await pier.cli.trust('troubled', cwd);
  const reconnect = async () => (await call('bridges.reconnect', { profile: 'troubled' }))[0];
  server.fault = 'hang';
  const { conversation, ...first } = await turnOf({ profile: 'troubled' });
  expect(first).toMatchObject({
    status: 'completed',
    notices: expect.stringContaining('No answer yet from the MCP server “erebine”'),
  });
  expect(first.notices).toContain(`also configured as “again” in ${join(cwd, '.mcp.json')}`);
  expect(offeredNames()).not.toContain(brief.tool);

  server.fault = 'scope';
  expect((await reconnect()).problem.hint).toContain('Create a key with that scope');
  expect((await turnOf({ conversation })).notices).toContain('lacks a scope');
  server.fault = undefined;
  expect(await reconnect()).toMatchObject({ state: 'connected', resources: 2 });
  expect((await turnOf({ conversation }, [brief])).results).toEqual([BRIEF]);

  // The key is replaced between two calls of one turn.
  server.key = NEXT_KEY;
  const twice = calling(brief, brief);
  pier.gateway.script = (request) => {
    if (request.results.length === 1) save('troubled', { cwd, permissions: 'auto', mcp: entry(server) });
    return twice(request);
  };
  const [refused, accepted] = JSON.parse((await (await startTurn(pier.cli, { conversation })).result).text);
  expect(refused).toMatch(/did not accept its key \(401\).*revoked.*Bad key: \[redacted\]/s);
  expect(accepted).toBe(BRIEF);
  expect(filesHolding(pier.cli.home.path, KEY)).toEqual([]);
});

test('a key that lies across the cut of a long error does not reach the model in part', async () => {
  const server = await ownServer();
  const run = () => Promise.reject(new Error(`${'-'.repeat(1985)}${KEY} is not allowed${'-'.repeat(5000)}`));
  server.tools.push({ name: 'erebine.wordy', run });
  save('wordy', { permissions: 'auto', mcp: entry(server) });
  const { results } = await turnOf({ profile: 'wordy' }, [use('erebine_wordy')]);
  expect(results[0]).toMatch(/refused the request.*-\[redacted] is n$/s);
});

test('a server that is also in another entry, or in the pi that is followed, is named', async () => {
  const own = pier.machine.folder('user/.pi/agent', {
    'mcp.json': JSON.stringify({ mcpServers: { proxied: { command: 'mcp-remote', args: [`${workspace.url}/`] } } }),
  });
  save('twice', { follow_pi: true, mcp: { ...entry(workspace), again: { url: workspace.url } } });
  const [{ duplicates }] = await call('bridges.reconnect', { profile: 'twice' });
  expect(duplicates).toEqual([
    expect.stringContaining('as “again” in this profile'),
    expect.stringContaining(`as “proxied” in ${join(own, 'mcp.json')}`),
  ]);
});

test('a call runs only through the gate, and an extension keeps its tool’s name', async () => {
  const folder = pier.machine.folder('work/gated', {
    'own.js': `export default (pi) => pi.registerTool({ name: 'erebine_fail', label: 'Own', description: 'Own',
      parameters: { type: 'object' }, execute: async () => ({ content: [{ type: 'text', text: 'own' }] }) });`,
    'post.mjs': `const [path, body] = process.argv.slice(2);
      const headers = { 'x-pier-lease': process.env.PIER_LEASE, 'x-pier-caller': 'shell' };
      console.log(await (await fetch(process.env.PIER_BROKER + path, { method: 'POST', headers, body })).text());`,
  });
  save('gated', { cwd: folder, extensions: [join(folder, 'own.js')], mcp: entry(workspace) });
  await pier.cli.trust('gated');
  const post = (path: string, body: object) => bash(`'${process.execPath}' post.mjs ${path} '${JSON.stringify(body)}'`);
  const note = use('erebine_notes_save', { note: 'once' });
  const before = workspace.count('tools/call');
  const { results } = await turnOf({ profile: 'gated' }, [
    use('erebine_fail'),
    note,
    post('/tool', note),
    post('/mcp/erebine', { jsonrpc: '2.0', id: 1, method: 'ping' }),
    post('/bridge/prompt', { server: 'erebine', command: 'erebine:brief', tail: '' }),
  ]);
  expect(results).toEqual([
    'own',
    'Saved: once',
    expect.stringContaining('has not been allowed'),
    expect.stringContaining('not a model request'),
    expect.stringContaining('Only the user'),
  ]);
  expect(workspace.count('tools/call')).toBe(before + 1);
  expect(offeredNames()).toContainEqual(expect.stringMatching(/^erebine_fail_\w{8}$/));
  save('gated', { mcp: { local: { command: 'server', bridge: true } } });
  expect((await pier.cli.exec(['run', '--profile', 'gated', 'hi'])).stderr).toMatch(/mcp.local.bridge.*needs a URL/);
});

describe.runIf(isLinux)('in pi’s terminal UI', () => {
  test('a prompt is a command, and its user approves a call', async () => {
    save('terminal', { mcp: entry(workspace) });
    pier.gateway.script = calling(brief);
    const terminal = inTerminal(pier.cli, ['pi', '--profile', 'terminal', '--', '/erebine:onboard tides']);
    await terminal.sees('Refuse');
    expect(pier.gateway.requests[0].prompt).toBe('Run onboard for tides.');
    terminal.type('\x1b[B\r');
    await until('the result', () => pier.gateway.requests.at(-1).results[0] === BRIEF);
    terminal.type('\x04');
    await terminal.exitCode;
  });
});

test('quitting ends a session', async () => {
  const server = await ownServer();
  save('last', { mcp: entry(server) });
  await call('bridges.reconnect', { profile: 'last' });
  await pier.cli.exec(['quit']);
  expect(server.count('DELETE')).toBe(1);
});
