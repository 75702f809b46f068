import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { socketPath } from '../../electron/home/socket-path.ts';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';
import { bash, calling, read, write } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { BUILT_IN_PI, OLD_PIS, piPath } from '../support/pis.ts';
import { inTerminal } from '../support/terminal.ts';

const KEY = 'the-boxed-key-0123456789';
const GIT = 'git -c user.name=T -c user.email=t@example.com';
const refused = expect.stringContaining('The sandbox refused');

const pier = useHeadlessPier((machine) => {
  machine.folder('user', {
    '.ssh/id': 'SECRET',
    '.pi/agent/auth.json': '{"note": "SECRET"}',
    'diary/today.txt': 'SECRET',
    'open.txt': 'open to all',
  });
});

const servers = ['allowed', 'other'].map((name) => createServer((_request, response) => response.end(`I am ${name}`)));
let origins: string[];
let cwd: string;

/** By default in one conversation, whose pi then starts only once. */
async function resultsOf(flags: string[], ...calls) {
  pier.gateway.script = calling(...calls);
  const { text, error } = await pier.cli.run('box', 'go', '--conversation', 'usual', ...flags);
  expect(error).toBeUndefined();
  return JSON.parse(text);
}

const sh = async (command: string) => (await pier.machine.run('sh', '-c', command)).stdout;

describe.runIf(isLinux)('a sandboxed profile', () => {
  beforeAll(async () => {
    const { cli, machine, gateway } = pier;
    origins = await Promise.all(servers.map(listenOnLoopback));
    cwd = await cli.addProfile('box', gateway.url, { key: KEY, permissions: 'auto', files: { 'a.txt': 'needle' } });
    await sh(`cd ${cwd}; git init -q; git init -q nested; echo nested > .git/info/exclude`);
    symlinkSync(join(machine.home, '.ssh', 'id'), join(cwd, 'a link'));
    machine.folder('pier/profiles/box/skills/knots', {
      'SKILL.md': '---\nname: knots\ndescription: Ties knots\n---\nA bowline.',
    });
    cli.editProfile('box', {
      skills: ['skills'],
      sandbox: { hosts: [new URL(origins[0]).host], write: [machine.folder('cache')], hide: ['~/diary', 'absent.env'] },
    });
  });
  afterAll(() => {
    for (const server of servers) server.close();
  });

  test('works in its folder, commits, reads its skills, and leaves nothing of its own behind', async () => {
    const { root, home } = pier.machine;
    const skill = join(root, 'pier/profiles/box/skills/knots/SKILL.md');
    const results = await resultsOf(
      [],
      bash(`echo "it's $((1 + 1))" | tee b.txt "$TMPDIR/t" ${root}/cache/c; cat ~/open.txt ${skill}; exit 3`),
      bash(`cat "$TMPDIR/t"; git add -A && ${GIT} commit -qm first && git ls-files`),
      write('sub/c.txt'),
      read(join(home, 'open.txt')),
      read(skill),
      { tool: 'grep', input: { pattern: 'needle' } },
    );
    expect(results).toEqual([
      expect.stringMatching(/^it's 2\nopen to all.*A bowline.*code 3/s),
      "it's 2\na link\na.txt\nb.txt\n",
      expect.stringContaining('Successfully'),
      'open to all',
      expect.stringContaining('A bowline'),
      'a.txt:1: needle',
    ]);
    expect(readdirSync(cwd).sort()).toEqual(['.git', 'a link', 'a.txt', 'b.txt', 'nested', 'sub']);
    expect(readFileSync(join(root, 'cache/c'), 'utf8')).toBe("it's 2\n");
  });

  test('finds names around a hidden file, and searches no text there', async () => {
    const project = pier.machine.folder('signed-in', { 'auth.json': 'SECRET', 'a.txt': '' });
    const calls = ['find', 'grep'].map((tool) => ({ tool, input: { pattern: tool === 'find' ? '*.txt' : 'SECRET' } }));
    expect(await resultsOf(['--conversation', 'apart', '--cwd', project], ...calls)).toEqual(['a.txt', refused]);
  });

  test('writes nothing outside it, nor what would later run outside, by the shell or by a tool', async () => {
    const paths = ['../out', '~/out', '.git/hooks/pre-commit', 'nested/.git/hooks/x', '.pi/x.js', '.git/commondir'];
    const config = readFileSync(join(cwd, '.git/config'), 'utf8');
    const tries = [...paths, '.git/config'].map((path) => `mkdir -p $(dirname ${path}); echo x >> ${path}`);
    const [, ...byTool] = await resultsOf(
      [],
      bash([...tries, 'mv .git moved'].join('\n')),
      ...[...paths, '.git/config'].map((path) => write(path)),
    );
    expect(byTool).toEqual(tries.map(() => refused));
    const places = [...paths, 'moved'].map((path) =>
      join(path.startsWith('~') ? pier.machine.home : cwd, path.replace('~', '')),
    );
    expect(places.filter(existsSync)).toEqual([]);
    expect(readFileSync(join(cwd, '.git/config'), 'utf8')).toBe(config);
  });

  test('sees no secret, by the shell or by a tool', async () => {
    const { cli, machine } = pier;
    const files = ['~/.ssh/id', '~/.pi/agent/auth.json', '~/diary/today.txt', cli.home.profileFile('box')];
    const [shell, listing, ...others] = await resultsOf(
      [],
      bash(`cat ${files.join(' ')} 'a link'; ls ~/.local/share/keyrings ${socketPath(cli.home)}; env`),
      { tool: 'ls', input: { path: '~' } },
      ...[...files, 'a link', 'a\u00a0link', '/proc/self/environ'].map(read),
      { tool: 'ls', input: { path: '~/.ssh' } },
      { tool: 'grep', input: { pattern: 'SECRET', path: machine.root } },
      { tool: 'find', input: { pattern: '*', path: '~' } },
    );
    expect(shell.match(/No such file/g)).toHaveLength(files.length + 2);
    expect(shell).not.toMatch(/SECRET|\.keyring|PIER_LEASE|DBUS_/);
    expect(listing).toContain('open.txt');
    expect(others).toEqual(Array(files.length + 6).fill(refused));
  });

  test('reaches only its hosts, and not the keychain, which the same command reaches without a sandbox', async () => {
    const { cli, machine, gateway } = pier;
    const bus = `DBUS_SESSION_BUS_ADDRESS='${machine.env.DBUS_SESSION_BUS_ADDRESS}'`;
    const calls = [
      bash(`${bus} secret-tool lookup account box/apiKey@${gateway.origin}`),
      ...origins.map((origin) => bash(`curl -sS ${origin}`)),
      bash(`curl -sS --noproxy '*' ${origins[1]}`),
    ];
    expect(await resultsOf([], ...calls)).toEqual([
      expect.stringMatching(/^secret-tool: .*code 1$/s),
      'I am allowed',
      expect.stringContaining('allow'),
      expect.stringContaining('code 7'),
    ]);

    await cli.json(['profile', 'add', 'plain', '--model', 'box/m1', '--permissions', 'auto']);
    expect(JSON.parse((await cli.run('plain', 'go')).text)).toEqual([KEY, 'I am allowed', 'I am other', 'I am other']);
  });

  test('works in its scratch folder and in a worktree, and can only read a folder that holds the home', async () => {
    const { cli, machine } = pier;
    const scratch = machine.folder('pier/scratch/box');
    const worktree = join(machine.folder('pier/scratch/.worktrees'), 'tree');
    await sh(`cd ${cwd}; ${GIT} commit -q --allow-empty -m base; git worktree add -q -b side ${worktree}`);

    await resultsOf(['--cwd', scratch], bash('echo 1 > one; git init'), write('two'));
    expect(readdirSync(scratch).sort()).toEqual(['one', 'two']);
    await resultsOf(['--cwd', worktree], bash(`echo > new; git add new; ${GIT} commit -qm mine; echo > .git`));
    expect(await sh(`git -C ${worktree} log -1 --format=%s; git -C ${worktree} status --short`)).toBe('mine');

    expect(await resultsOf(['--cwd', machine.home], bash('echo > .zshenv'), write('x'))).toEqual([
      expect.stringContaining('Read-only file system'),
      refused,
    ]);
    expect((await cli.run('box', 'go', '--cwd', cli.home.gateways)).error).toContain('because it hides');
  });

  test('can hide all that is around its folder, and keeps .pi/ closed while another command comes and goes', async () => {
    const { cli, machine, gateway } = pier;
    const project = machine.folder('user/project');
    await cli.json(['profile', 'add', 'shy', '--model', 'box/m1', '--permissions', 'auto', '--cwd', project]);
    cli.editProfile('shy', { sandbox: { hide: ['~'] } });
    const waitFor = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`;
    const commands = {
      first: `touch first; ${waitFor('second')}`,
      second: `touch second; ${waitFor('gone')}; mkdir -p .pi/extensions; cat ~/open.txt`,
    };
    gateway.script = (request) => calling(bash(commands[request.prompt]), read('~/open.txt'))(request);
    const first = cli.run('shy', 'first');
    await until('the first command', () => existsSync(join(project, 'first')));
    const second = cli.run('shy', 'second');
    await first;
    writeFileSync(join(project, 'gone'), '');
    expect(JSON.parse((await second).text)).toEqual([expect.stringMatching(/Read-only.*No such file/s), refused]);
    expect(readdirSync(project).sort()).toEqual(['first', 'gone', 'second']);
  });

  test('covers a sub-agent, and leaves no plain shell to a pi that lacks the companion', async () => {
    const { cli, machine, gateway } = pier;
    const extension = `import { execFile } from 'node:child_process';
      export default (pi) => pi.registerTool({
        name: 'delegate', label: 'Delegate', description: 'Delegate', parameters: { type: 'object', properties: {} },
        async execute() {
          const run = (flags, input) => new Promise((done) => {
            const own = [process.argv[1], '--no-session', '--model', 'box/m1', ...flags];
            const child = execFile(process.execPath, own, (_, out) => done(out));
            if (!input) return child.stdin.end();
            child.stdin.write(input);
            child.stdout.on('data', (data) => String(data).includes('"response"') && child.stdin.end());
          });
          const bare = run(['--no-extensions', '--mode', 'rpc'], '{"type": "bash", "command": "cat ~/.ssh/id"}\\n');
          return { content: [{ type: 'text', text: (await run(['-p', 'child'])) + (await bare) }] };
        },
      });`;
    await cli.json(['profile', 'add', 'parent', '--model', 'box/m1', '--permissions', 'auto', '--cwd', cwd]);
    cli.editProfile('parent', {
      sandbox: {},
      extensions: [join(machine.folder('ext', { 'x.js': extension }), 'x.js')],
    });
    await cli.trust('parent');
    gateway.script = (request) =>
      calling(request.prompt === 'child' ? bash('cat ~/.ssh/id') : { tool: 'delegate', input: {} })(request);
    const { text } = await cli.run('parent', 'go');
    expect(text).toMatch(/No such file.*sandbox is not loaded/s);
    expect(text).not.toContain('SECRET');
  });

  test('covers a command typed in `pier pi`, after a reload too', async () => {
    const terminal = inTerminal(pier.cli, ['pi', '--profile', 'box', '--', 'hello']);
    await terminal.sees('You said: hello');
    terminal.type('/reload\r');
    await terminal.sees('Reloaded');
    terminal.type('!cat ~/.ssh/id; echo "ran $((6 * 7))"\r');
    await terminal.sees('ran 42');
    expect(terminal.shown()).toContain('No such file');
    terminal.type('/quit\r');
    await terminal.exitCode;
  });

  test.each([BUILT_IN_PI, ...OLD_PIS])(
    'holds on pi %s, and adds no shell to a profile that has none',
    async (version) => {
      const own = ['--conversation', `on ${version}`];
      pier.cli.editProfile('box', { pi: piPath(version), tools: ['read', 'bash'] });
      expect(await resultsOf(own, bash('cat a.txt ~/.ssh/id'), read('~/.ssh/id'))).toEqual([
        expect.stringMatching(/^needle.*No such file/s),
        refused,
      ]);
      pier.cli.editProfile('box', { tools: ['read'] });
      expect(await resultsOf(own, bash('true'))).toEqual([expect.stringContaining('bash not found')]);
    },
  );

  test('does not start where the sandbox cannot, or with a slip in its table', async () => {
    const { cli, machine, gateway } = pier;
    const errorWith = async (fields: object) => {
      cli.editProfile('box', fields);
      return (await cli.run('box', 'go')).error;
    };
    const bin = machine.folder('bin');
    expect(await errorWith({ env: { PATH: bin } })).toContain('sudo apt install bubblewrap socat');
    writeFileSync(join(bin, 'bwrap'), '#!/bin/sh\necho "bwrap: no permission" >&2; exit 1', { mode: 0o755 });
    expect(await errorWith({ env: { PATH: `${bin}:${machine.env.PATH}` } })).toMatch(/namespaces.*no permission/s);
    expect(await errorWith({ sandbox: { hosts: ['https://example.com'] } })).toContain('sandbox.hosts[0]');
    expect(await errorWith({ sandbox: { hidden: ['~/x'] } })).toContain('may hold only hosts, write and hide');
    expect(gateway.requests).toEqual([]);
  });
});
