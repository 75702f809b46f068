// One suite for every version of pi that Pier is tested on.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { has } from '../../electron/installs/features.ts';
import { filesHolding } from '../support/files.ts';
import { bash, calling, echo, read, startGateway, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { until } from '../support/machine.ts';
import { EVERYTHING } from '../support/mcp.ts';
import { BUILT_IN_PI, OLD_PIS, piPath } from '../support/pis.ts';
import { startTurn } from '../support/turn.ts';

const pier = useHeadlessPier();
const VERSIONS = [BUILT_IN_PI, ...OLD_PIS];

async function addOn(version: string, name: string, url = pier.gateway.url, options = {}) {
  const cwd = await pier.cli.addProfile(name, url, options);
  pier.cli.editProfile(name, { pi: version === BUILT_IN_PI ? version : piPath(version) });
  return cwd;
}

const toolsOffered = (request = pier.gateway.requests[0]) =>
  request.body.tools.map((tool) => tool.function.name).sort();

describe.each(VERSIONS)('pi %s', (version) => {
  const name = `on-${version}`;
  const key = `key-for-${version}-0123456789`;
  let cwd: string;
  beforeAll(async () => {
    cwd = await addOn(version, name, pier.gateway.url, { key, files: { 'note.txt': 'a note' } });
  });

  test('answers with all seven tools and the key, which its shell cannot find', async () => {
    pier.gateway.script = calling(bash('env; cat "$PI_CODING_AGENT_DIR"/*.json'));
    const { status, text } = await pier.cli.run(name, 'go', '--permissions', 'auto');
    expect(status).toBe('completed');
    expect(text).toContain('PIER_LEASE');
    expect(text).not.toContain(key);
    expect(toolsOffered()).toEqual(['bash', 'edit', 'find', 'grep', 'ls', 'read', 'write']);
    expect(pier.gateway.requests[0].headers.authorization).toBe(`Bearer ${key}`);
    expect(filesHolding(pier.cli.home.path, key)).toEqual([]);
  });

  test('reads in its folder, and asks before all else', async () => {
    pier.gateway.script = calling(read('note.txt'), write('no.txt'), write('yes.txt'));
    const turn = await startTurn(pier.cli, { profile: name }, ({ input }) => String(input.path).endsWith('yes.txt'));
    expect((await turn.result).text).toMatch(/a note.*refused.*Success/);
    expect(turn.approvals).toHaveLength(2);
    expect(['no.txt', 'yes.txt'].filter((file) => existsSync(join(cwd, file)))).toEqual(['yes.txt']);
  });

  test('stops in mid-command, reloads, and resumes past a torn line in a new process', async () => {
    const { cli, gateway } = pier;
    gateway.script = calling(bash('touch started; sleep 600'));
    const link = await cli.link();
    const stop = new AbortController();
    const input = { profile: name, prompt: 'first', callerCwd: cwd, canApprove: false, permissions: 'auto' } as const;
    const running = link.client.call('turns.run', input, { signal: stop.signal });
    await until('the command', () => existsSync(join(cwd, 'started')));
    stop.abort();
    const { status, conversation } = await running.finally(link.close);
    expect(status).toBe('aborted');

    gateway.script = echo;
    expect(await cli.run(name, '/reload', '--conversation', conversation)).toMatchObject({ status: 'completed' });
    for (const [prompt, tools] of [
      ['second', ['ls']],
      ['third', ['bash', 'ls', 'read']],
    ]) {
      appendFileSync(cli.home.sessionFile(name, conversation), '{"type":"mess');
      cli.editProfile(name, { tools }); // Another plan, and so another process.
      await cli.run(name, prompt, '--conversation', conversation);
      expect(toolsOffered(gateway.requests.at(-1))).toEqual(tools);
    }
    expect(JSON.stringify(gateway.requests.at(-1).body.messages)).toMatch(/first.*second.*third/);
  });

  test('takes instructions, tools, an extension, a trusted project and, if it can, an MCP server', async () => {
    const { cli, gateway, machine } = pier;
    const profile = `full-${version}`;
    const tool = (
      tool: string,
    ) => `export default (pi) => pi.registerTool({ name: '${tool}', label: 't', description: 't',
      parameters: { type: 'object', properties: {} }, execute: async () => ({ content: [{ type: 'text', text: '${tool} ran' }] }) });`;
    const project = await addOn(version, profile, gateway.url, {
      files: { '.pi/extensions/x.js': tool('of_project'), '.pi/APPEND_SYSTEM.md': 'PROJECT RULE' },
    });
    machine.folder(`pier/profiles/${profile}`, { 'own.js': tool('of_profile'), 'APPEND_SYSTEM.md': 'PROFILE RULE' });
    const [command, ...args] = EVERYTHING;
    cli.editProfile(profile, { tools: ['ls'], extensions: ['own.js'], mcp: { all: { command, args } } });
    await cli.trust(profile, project);

    gateway.script = calling({ tool: 'of_project', input: {} });
    const turn = await startTurn(cli, { profile }, () => true);
    expect((await turn.result).text).toContain('of_project ran');
    expect(turn.approvals.map(({ tool }) => tool)).toEqual(['of_project']);
    expect(JSON.stringify(gateway.requests[0].body.messages[0])).toMatch(/PROFILE RULE.*PROJECT RULE/);
    expect(toolsOffered().filter((tool) => !tool.includes('mcp'))).toEqual(['ls', 'of_profile', 'of_project']);
    const notices = turn.events.flatMap((event) => (event.type === 'notice' ? [event.text] : []));
    expect(toolsOffered().includes('mcp__all__echo')).toBe(has({ version }, 'mcp'));
    expect(notices).toEqual(has({ version }, 'mcp') ? [] : [expect.stringMatching(/0\.84\.0: It has no MCP client/)]);
  });

  test('passes the doctor, who names the version', async () => {
    pier.gateway.script = calling({ tool: 'ls', input: {} });
    expect(await pier.cli.json(['doctor', name])).toMatchObject({
      ok: true,
      checks: [{ detail: expect.stringContaining(`through pi ${version}, and called a tool`) }],
    });
  });
});

test('profiles on different installs and gateways run at once, each with its own key and history', async ({
  onTestFinished,
}) => {
  const everyone = Promise.withResolvers<void>();
  const gateways = await Promise.all(
    VERSIONS.map(() =>
      startGateway(async (request) => {
        if (gateways.every(({ requests }) => requests.length > 0)) everyone.resolve();
        await everyone.promise;
        return echo(request);
      }),
    ),
  );
  onTestFinished(() => gateways.forEach((gateway) => void gateway.close()));
  const names = VERSIONS.map((version) => `apart-${version}`);
  for (const [index, name] of names.entries())
    await addOn(VERSIONS[index], name, gateways[index].url, { key: `key-of-${name}` });

  const results = await Promise.all(names.map((name) => pier.cli.run(name, `I am ${name}`)));
  for (const [index, name] of names.entries()) {
    expect(gateways[index].requests.map(({ headers, prompt }) => [headers.authorization, prompt])).toEqual([
      [`Bearer key-of-${name}`, `I am ${name}`],
    ]);
    const file = pier.cli.home.sessionFile(name, results[index].conversation);
    expect(filesHolding(pier.cli.home.profiles, `I am ${name}`)).toEqual([file]);
    expect(readFileSync(file, 'utf8')).not.toContain(`I am ${names[(index + 1) % names.length]}`);
  }
});
