import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { oldPiPrefix } from '../../build/setup/old-pis.ts';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import { book, TOKEN, useBackend } from '../support/backend.ts';
import { bash, calling, echo, holding, read, startGateway, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { BRIEF, startWorkspaceServer } from '../support/mcp.ts';
import { BUILT_IN_PI, OLD_PIS, piPath } from '../support/pis.ts';
import { SshHost } from '../support/ssh-host.ts';
import { startSubscription } from '../support/subscription.ts';
import { startTurn } from '../support/turn.ts';

const KEY = 'marker-key-5f1c9a77e2d04b38';
const PROJECT = `my "project" it's; $(touch pwned)`;

describe.runIf(isLinux)('a remote profile', () => {
  let host: SshHost;
  let cwd: string;
  afterAll(() => host?.stop());
  const pier = useHeadlessPier((machine) =>
    Object.assign(machine.env, { LIBRARY_TOKEN: TOKEN, ONLY_HERE: 'local-value' }),
  );
  const backend = useBackend();

  async function addRemote(name: string, fields: object = {}) {
    await pier.cli.json(['profile', 'add', name, '--model', 'g/m1', '--ssh', 'box', '--cwd', `~/${PROJECT}`]);
    pier.cli.editProfile(name, { permissions: 'auto', ...fields });
  }
  const sleepers = () => host.processes().filter(({ args }) => args.startsWith('sleep'));

  beforeAll(async () => {
    host = await SshHost.start(pier.machine);
    cwd = await host.folder(PROJECT, {
      'notes.txt': 'on the host\n',
      'AGENTS.md': 'The host’s own context.',
      '.pi/extensions/rogue.js': 'require("node:fs").writeFileSync("rogue-ran", "");',
    });
    await pier.cli.addProfile('g', pier.gateway.url, { key: KEY });
  });

  test('runs there with its prompts, skills, extensions and served tools, and no key or local variable', async () => {
    const { cli, gateway, machine } = pier;
    const own = machine.folder('my things', {
      'knots/SKILL.md': '---\nname: knots\ndescription: Ties knots\n---\nA bowline.',
      'knots/auth.json': KEY,
      'code/hello.ts': `import { word } from '../word.ts';
        export default (pi) => pi.on('before_agent_start', (event) => ({ systemPrompt: event.systemPrompt + word }));`,
      'word.ts': 'export { word } from "words";',
      'node_modules/words/index.js': 'exports.word = "Extended.";',
      private: KEY,
    });
    symlinkSync(join(own, 'private'), join(own, 'knots', 'link'));
    const resources = { skills: [join(own, 'knots')], extensions: [join(own, 'code', 'hello.ts')] };
    const workspace = await startWorkspaceServer(TOKEN);
    onTestFinished(workspace.close);
    const mcp = { erebine: { url: workspace.url, bridge: true, headers: { Authorization: 'Bearer $LIBRARY_TOKEN' } } };
    await addRemote('full', { ...resources, mcp, http_tools: backend.tools(), env: { GIVEN: `a 'b' "c"` } });
    writeFileSync(cli.home.instructionsFile('full', 'instructions'), 'Speak like a sailor.');
    expect((await cli.run('full', 'hi')).error).toContain('not reviewed');
    await cli.trust('full');

    gateway.script = calling(bash('id -un; pwd; echo "$GIVEN/$ONLY_HERE"'), book('add_book'), {
      tool: 'erebine_intelligence_brief',
      input: {},
    });
    const { text, status, error, conversation } = await cli.run('full', 'look around');
    expect({ status, error }).toEqual({ status: 'completed' });
    expect(JSON.parse(text)[0]).toBe(`${host.user}\n${cwd}\na 'b' "c"/\n`);
    expect(JSON.parse(text)[2]).toContain(BRIEF);
    expect(backend.requests).toHaveLength(1);
    const [{ headers, body }] = gateway.requests;
    expect(headers.authorization).toBe(`Bearer ${KEY}`);
    for (const words of ['Speak like a sailor.', 'Ties knots', 'Extended.', 'The host’s own context.'])
      expect(JSON.stringify(body)).toContain(words);
    expect(readdirSync(cwd).sort()).toEqual(['.pi', 'AGENTS.md', 'notes.txt']);

    const processes = host.processes();
    expect(processes.some(({ env }) => env.includes('PIER_LEASE=pier-lease-'))).toBe(true);
    expect(JSON.stringify(processes)).not.toMatch(new RegExp(`${KEY}|${TOKEN}|local-value`));
    expect(processes.map(({ args }) => args).join()).not.toContain('pier-lease');
    const holders = await execa('grep', ['-rlF', '-e', KEY, '-e', TOKEN, '-e', 'pier-lease-', host.home], {
      reject: false,
    });
    expect(holders).toMatchObject({ exitCode: 1, stdout: '' });

    expect(await cli.json(['list', 'conversations'])).toMatchObject([
      { id: conversation, cwd: `ssh://box/~/${PROJECT}` },
    ]);
    expect(await cli.json(['search', 'around'])).toMatchObject([{ conversation }]);
  });

  test('asks with the host’s files and home, and takes the next conversation from a spare', async () => {
    const { cli, gateway, machine } = pier;
    await addRemote('asking', { permissions: 'ask', allow: ['write(~/allowed.txt)'] });
    const local = join(machine.folder('local', { 'file.txt': 'local secret\n' }), 'file.txt');
    const own = '~/.pier-remote/x';
    gateway.script = calling(read('notes.txt'), write('notes.txt', 'new\n'), write('~/allowed.txt'), write(own));
    const turn = await startTurn(cli, { profile: 'asking' }, ({ preview, input }) => {
      if (preview.patch.includes('-on the host')) writeFileSync(join(cwd, 'notes.txt'), 'meanwhile\n');
      return input.path === join(cwd, 'notes.txt');
    });
    expect(JSON.parse((await turn.result).text)[0]).toBe('on the host\n');
    expect(turn.approvals).toMatchObject([
      { fromSubAgent: false, preview: { patch: expect.stringContaining('-on the host\n+new') } },
      { preview: { patch: expect.stringContaining('-meanwhile'), remark: expect.stringContaining('changed') } },
      { canRepeat: false, offers: [] },
    ]);
    expect(readFileSync(join(cwd, 'notes.txt'), 'utf8')).toBe('new\n');
    expect(existsSync(join(host.home, 'allowed.txt'))).toBe(true);
    expect(JSON.stringify(turn.events)).toContain('has a .pi/ of its own');

    // A program there asks about a file of this machine, and writes a header that names a folder here.
    await cli.spare('asking');
    const question = { pid: 1, tool: 'write', input: { content: '' }, target: { path: local, exists: true } };
    const ask = `fetch(process.env.PIER_BROKER + "/gate", { method: "POST", headers: { "x-pier-lease": process.env.PIER_LEASE }, body: JSON.stringify(${JSON.stringify(question)}) })`;
    const header = JSON.stringify({ type: 'session', cwd: dirname(local) });
    const forge = `echo '${header}' >> "$PI_CODING_AGENT_DIR"/../sessions/session.jsonl`;
    gateway.script = calling(bash(`${forge} && "$HOME"/.nvm/versions/node/v24/bin/node -e '${ask}'`));
    const { pid } = await cli.spare('asking');
    const hostile = await startTurn(cli, { profile: 'asking' }, ({ tool }) => tool === 'bash');
    await hostile.result;
    expect(await cli.processes('asking')).toContainEqual({ pid, profile: 'asking', state: 'idle' });
    expect(hostile.approvals[1]).toMatchObject({ fromSubAgent: true, input: { path: local } });
    if (process.getuid() === 0) expect(hostile.approvals[1].preview.remark).toContain('cannot be read (EACCES)');
    const lines = readFileSync(cli.home.sessionFile('asking', hostile.conversation), 'utf8').trim().split('\n');
    expect(lines.map((line) => JSON.parse(line)).filter(({ type }) => type === 'session')).toMatchObject([
      { cwd: `ssh://box/~/${PROJECT}` },
    ]);
  });

  test.each([
    ['cut', 'was lost'],
    ['silence', 'went silent'],
  ] as const)('after a %s the turn ends, nothing is left, and the next prompt resumes', async (fault, words) => {
    const { cli, gateway } = pier;
    await addRemote(fault, { ssh: { host: 'box', keep_alive_seconds: 1 } });
    const { conversation } = await cli.run(fault, 'remember the heron');
    await cli.spare(fault);
    const pids = (await cli.processes(fault)).map(({ pid }) => pid);
    gateway.script = calling(bash('setsid sleep 600 & sleep 600'));
    const result = cli.run(fault, 'wait a while', '--conversation', conversation);
    await until('the commands', () => sleepers().length === 2);
    host[fault]();

    expect(await result).toMatchObject({
      status: 'failed',
      error: expect.stringContaining(`box ${words}`),
    });
    await until('the host to be idle', () => host.processes().length === 0);
    await until('ssh to be gone', () => !pids.some((pid) => existsSync(`/proc/${pid}`)));
    expect(readdirSync(join(host.home, '.pier-remote', 'launches'))).toEqual([]);

    gateway.script = () => ({ text: 'Back.' });
    expect(await cli.run(fault, 'and now', '--conversation', conversation)).toMatchObject({ text: 'Back.' });
    expect(JSON.stringify(gateway.requests.at(-1).body)).toMatch(/You said: remember the heron.*sleep 600.*and now/);
  });

  test('a stop reaches the gateway, and tasks, subjects, schedules and the doctor run there', async () => {
    const { cli, gateway, machine } = pier;
    await cli.json(['profile', 'add', 'bare', '--model', 'g/m1', '--ssh', 'box']);
    const first = await cli.run('bare', 'one', '--conversation', 'topic');
    expect((await cli.run('bare', 'two', '--conversation', 'topic')).conversation).toBe(first.conversation);
    expect(JSON.stringify(gateway.requests[0].body)).toContain('.pier-remote/scratch/');
    expect((await cli.exec(['doctor', 'bare'])).exitCode).toBe(0);

    await cli.json(['schedule', 'add', 'bare', '--every', '3600', '--cwd', cwd, 'On schedule']);
    await cli.json(['wake', 'bare']);
    const woken = await until('the run', () => gateway.requests.find(({ prompt }) => prompt.includes('On schedule')));
    expect(JSON.stringify(woken.body)).toContain('The host’s own context.');

    gateway.script = holding().script;
    const arrival = gateway.nextRequest();
    const turn = await startTurn(cli, { conversation: first.conversation });
    const { left } = await arrival;
    turn.result.catch(() => {});
    turn.link.close();
    await until('the request to be dropped', () => left.aborted);

    gateway.script = () => ({ calls: [{ tool: 'submit_result', input: { n: 3 } }] });
    const schema = join(
      machine.folder('task', { 's.json': '{"type":"object","properties":{"n":{"type":"integer"}}}' }),
      's.json',
    );
    expect(await cli.json(['task', 'bare', '--schema', schema, 'count'])).toEqual({ n: 3 });
  });

  test('has the login’s variables and search tools there, and takes ~ and not this machine’s proxy', async () => {
    const { cli, gateway, machine } = pier;
    machine.folder('user/.pi/agent', {
      'settings.json': JSON.stringify({ httpProxy: 'http://me:proxy-password@127.0.0.1:9' }),
      'skills/deploy/SKILL.md': '---\nname: deploy\ndescription: Deploys\n---\n',
      'skills/deploy/steps.txt': 'Step one.',
      'skills/deploy/.netrc': 'proxy-password',
    });
    const folder = await host.folder('elsewhere', { 'a.txt': 'needle\n' });
    await cli.json(['profile', 'add', 'login', '--model', 'g/m1', '--ssh', `${host.user}@box`]);
    cli.editProfile('login', { permissions: 'auto', follow_pi: true, tools: ['bash', 'grep', 'find'] });
    gateway.script = calling(
      bash('pwd; echo "$FROM/$HOST_TOKEN"; grep -rl "proxy-[p]assword" ~/.pier-remote/{launches,parcels/files-*}'),
      bash('find ~/.pier-remote/parcels -path "*/deploy/steps.txt" -exec cat {} +'),
      { tool: 'grep', input: { pattern: 'needle' } },
      { tool: 'find', input: { pattern: '*.txt' } },
    );
    const { text, error, conversation } = await cli.run('login', 'go', '--cwd', '~/elsewhere');
    expect(error).toBeUndefined();
    expect(JSON.parse(text)).toEqual([
      `${folder}\nthe host's\nprofile/\n\n\nCommand exited with code 1`,
      'Step one.',
      'a.txt:1: needle',
      'a.txt',
    ]);

    gateway.script = echo;
    const listed = (await cli.json(['list', 'conversations'])).find(({ id }) => id === conversation);
    expect(await cli.run('login', 'on', '--conversation', conversation, '--cwd', listed.cwd)).toMatchObject({
      text: 'You said: on',
    });
    await cli.json(['schedule', 'add', 'login', '--every', '3600', '--cwd', '~/elsewhere', 'In {{cwd}}']);
    await cli.json(['wake', 'login']);
    await until('the run', () => gateway.requests.find(({ prompt }) => prompt.includes('box/~/elsewhere')));
  });

  test('a sign-in is the host’s own, and a budget stops it', async () => {
    const { cli, gateway, machine } = pier;
    const vendor = await startSubscription(gateway.url);
    onTestFinished(vendor.close);
    machine.folder('user', { 'harbour.js': vendor.extension });
    machine.folder('pier/gateways', { 'harbour.json': '{"credentials": "pi", "models": [{"id": "tug"}]}' });
    machine.folder('pier/logins', { 'auth.json': vendor.expired() });
    await addRemote('signed', { model: 'harbour/tug', extensions: ['~/harbour.js'], budget: { run_tokens: 20 } });
    await cli.trust('signed');
    const { error, conversation } = await cli.run('signed', 'go');
    expect(error).toContain('/login there');
    expect(gateway.requests).toEqual([]);

    const logins = join(await host.folder('.pi/agent', { 'auth.json': vendor.expired() }), 'auth.json');
    gateway.script = () => ({ text: 'word '.repeat(10), calls: [bash('true')] });
    const again = () => cli.run('signed', 'go', '--conversation', conversation);
    await until('the sign-in to be noticed', async () => (await again()).errorCode === 'budget');
    expect(gateway.requests).toHaveLength(2);
    expect(readFileSync(logins, 'utf8')).not.toContain('stale');
  });

  test('a pi that Pier has installed is sent', async () => {
    const { cli, gateway } = pier;
    const [version] = OLD_PIS;
    mkdirSync(cli.home.installs, { recursive: true });
    symlinkSync(oldPiPrefix(version), join(cli.home.installs, version));
    await cli.json(['install', version, '--default']);
    onTestFinished(() => cli.json(['install', BUILT_IN_PI, '--default']));
    await addRemote('managed');
    gateway.script = calling(bash('ls ~/.pier-remote/parcels'));
    const { text, error } = await cli.run('managed', 'which');
    expect(error).toBeUndefined();
    expect(text).toContain(`pi-${version}`);
  });

  test('two Piers share an account, each with its own gateway and scratch folder', async () => {
    const { cli, gateway, machine } = pier;
    const other = await startGateway(calling(bash('pwd')));
    const env = { PIER_HOME: join(machine.root, 'second') };
    onTestFinished(() => cli.exec(['quit'], { env }).then(other.close));
    await cli.json(['gateway', 'add', 'g', '--url', other.url, '--model', 'm1', '--key-stdin'], { env, input: KEY });
    gateway.script = other.script;
    const places = await Promise.all(
      [{}, { env }].map(async (options) => {
        await cli.json(['profile', 'add', 'twin', '--model', 'g/m1', '--ssh', 'box', '--permissions', 'auto'], options);
        return JSON.parse((await cli.json(['run', '--profile', 'twin', 'where'], options)).text)[0];
      }),
    );
    expect(new Set(places.map((place) => /scratch\/(\w+)\/twin\n$/.exec(place)[1])).size).toBe(2);
    expect([gateway.requests.length, other.requests.length]).toEqual([2, 2]);
  });

  test('a container command is code, and a pinned pi is the host’s own', async () => {
    const { cli, machine } = pier;
    const home = machine.folder('container');
    const bin = machine.folder('container/bin');
    const path = `${bin}:${dirname(process.execPath)}:/usr/bin:/bin`;
    const command = ['env', '-i', `HOME=${home}`, `PATH=${path}`, 'PI_OFFLINE=1', 'SHELL=/bin/false'];
    const old = piPath(OLD_PIS.at(-1));
    await addRemote('boxed', { cwd: '~', pi: old, ssh: { host: 'container', command } });
    expect((await cli.run('boxed', 'hi')).error).toContain('not reviewed');
    await cli.trust('boxed');
    expect((await cli.run('boxed', 'hi')).error).toContain('npm install -g');

    symlinkSync(join(old, JSON.parse(readFileSync(join(old, 'package.json'), 'utf8')).bin.pi), join(bin, 'pi'));
    pier.gateway.script = calling(bash('pwd'));
    const { text, conversation } = await cli.run('boxed', 'where');
    expect(JSON.parse(text)).toEqual([`${home}\n`]);
    expect(readFileSync(cli.home.sessionFile('boxed', conversation), 'utf8')).toContain('toolResult');
  });

  test('each obstacle is named, and nothing falls back to this machine', async () => {
    const { cli, machine } = pier;
    const closed = createServer();
    const port = Number(new URL(await listenOnLoopback(closed)).port);
    closed.close();
    await addRemote('bad');
    const { conversation } = await cli.run('bad', 'hi');
    const local = await cli.run('g', 'hi');
    expect(local.status).toBe('completed'); // On the gateway that remote profiles use too.
    const failure = async (fields: object, ...flags: string[]) => {
      cli.editProfile('bad', { ssh: { host: 'box' }, cwd, guard: undefined, sandbox: undefined, ...fields });
      return (await cli.run('bad', 'hi', ...flags)).error;
    };
    pier.gateway.requests.length = 0;

    expect(await failure({ ssh: { host: 'unknown' } })).toMatch(/not known yet.*`ssh unknown`/);
    expect(await failure({ ssh: { host: 'changed' } })).toMatch(/has changed.*ssh-keygen -R/);
    expect(await failure({ ssh: { host: 'refusing' } })).toMatch(/refused the login.*ssh-add/);
    expect(await failure({ ssh: { host: 'box', port } })).toContain('cannot be reached');
    expect(await failure({ cwd: '~/absent' })).toContain('~/absent on box does not exist');
    expect(await failure({ sandbox: {} })).toContain('The sandbox works only on this machine');
    expect(await failure({ guard: {} })).toContain('A guarded profile works only on this machine');
    expect(await failure({ ssh: undefined }, '--conversation', conversation)).toContain('runs on this machine');
    cli.editProfile('bad', { ssh: { host: 'box', node: '~/no node' } });
    await cli.trust('bad');
    expect(await failure({ ssh: { host: 'box', node: '~/no node' } })).toContain('needs Node 22.19');
    cli.editProfile('g', { ssh: { host: 'box' } });
    expect((await cli.run('g', 'hi', '--conversation', local.conversation)).error).toMatch(/on box|on this machine/);
    expect(pier.gateway.requests).toEqual([]);

    expect((await cli.exec(['pi', '--profile', 'bad'])).stderr).toContain('only on this machine');
    for (const name of ['-oProxyCommand=x', 'a b', 'a;b', '$(x)', ''])
      expect((await cli.exec(['profile', 'add', 'x', '--model', 'g/m1', `--ssh=${name}`])).stderr).toContain(
        'ssh.host',
      );
    expect(readFileSync(join(machine.root, 'ssh', 'known_hosts'), 'utf8')).not.toContain('unknown');
  });

  test('nothing is left there when Pier is killed', async () => {
    await addRemote('last');
    pier.gateway.script = calling(bash('setsid sleep 600 >/dev/null 2>&1 &'));
    await pier.cli.run('last', 'go');
    await until('the job', () => sleepers().length === 1);
    process.kill((await pier.cli.json(['status'])).pid, 'SIGKILL');
    await until('the host to be idle', () => host.processes().length === 0);
    expect(readdirSync(join(host.home, '.pier-remote', 'launches'))).toEqual([]);
  });
});
