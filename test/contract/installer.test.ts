import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { findMarked } from '../../electron/processes/marks.ts';
import { filesHolding, isRunning } from '../support/files.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux, until } from '../support/machine.ts';
import { BUILT_IN_PI, PI_PACKAGE } from '../support/pis.ts';
import { fakePi, REGISTRY_TOKEN, type Registry, startRegistry } from '../support/registry.ts';

// With no npm and no Node in reach.
const pier = useHeadlessPier((machine) => {
  if (isLinux) machine.folder('user', { '.profile': `PATH=/nowhere\nexport NPM_TOKEN=${REGISTRY_TOKEN}\n` });
  if (isLinux) machine.env.PATH = '/nowhere';
});
let registry: Registry;

const left = () => (existsSync(pier.cli.home.installs) ? readdirSync(pier.cli.home.installs) : []);
const startedFile = () => join(pier.machine.root, 'started');
const exec = (...args: string[]) => pier.cli.exec(args);

beforeAll(async () => {
  registry = await startRegistry(pier.machine);
  await registry.publishFiles(fakePi('1.0.1', 'console.error("No such module"); process.exit(3)'));
  const silent = `require('fs').writeFileSync(${JSON.stringify(startedFile())}, String(process.pid)); setInterval(() => {}, 1e3)`;
  await registry.publishFiles(fakePi('1.0.2', silent));
  await registry.publishPi('1.0.3');
});
beforeEach(() => registry.reset());
afterAll(() => registry.close());

describe('nothing is left by', () => {
  async function expectFailure(version: string, words: string) {
    const { exitCode, stderr } = await exec('install', version);
    expect(stderr).toContain(words);
    expect(exitCode).toBe(1);
    expect(left()).toEqual([]);
    return stderr;
  }

  test('a version that the registry lacks', async () => {
    await expectFailure('1.0.9', `does not have ${PI_PACKAGE}@1.0.9`);
  });

  test('a version that is too old, or is none', async () => {
    await expectFailure('0.83.0', 'Pier needs 0.84.0 or later');
    expect(await exec('install', '^1')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('not a version'),
    });
    expect(registry.requests).toEqual([]);
  });

  test('a refused token, which is shown nowhere though the registry echoes it', async () => {
    registry.reset('npm_expired-0123456789');
    const stderr = await expectFailure('1.0.3', 'Check the token in your .npmrc');
    expect(stderr).toContain('Bad: Bearer [redacted]');
    expect(filesHolding(pier.cli.home.path, 'npm_expired')).toEqual([]);
  });

  test('a registry that is down', async () => {
    const down = await startRegistry(pier.machine);
    down.close();
    await expectFailure('1.0.3', 'could not be reached');
  });

  test('a download that does not match its checksum', async () => {
    registry.alterTarball = (tarball) => Buffer.concat([tarball, Buffer.alloc(512)]);
    await expectFailure('1.0.3', 'was damaged');
  });

  test('a pi that fails its handshake', async () => {
    expect(await expectFailure('1.0.1', 'pi 1.0.1 did not answer')).toContain('No such module');
  });

  test.runIf(isLinux)('Ctrl+C', async () => {
    const { reached } = registry.hold();
    const command = exec('install', '1.0.3');
    await reached;
    expect(left()).toHaveLength(1);
    command.kill('SIGINT');
    expect(await command).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('was cancelled') });
    expect(left()).toEqual([]);
  });

  test('quitting', async () => {
    const { reached } = registry.hold();
    const command = exec('install', '1.0.3');
    await reached;
    await Promise.all([exec('quit'), command]);
    expect(left()).toEqual([]);
  });

  test.runIf(isLinux).each(['download', 'handshake'])('a Pier killed during the %s', async (step) => {
    const { pid } = await pier.cli.json(['status']);
    const reached = step === 'download' && registry.hold().reached;
    const command = exec('install', '1.0.2');
    await (reached || until('the handshake', () => existsSync(startedFile())));
    const proc = (child: number, file: string) => readFileSync(`/proc/${child}/${file}`, 'utf8');
    const direct = proc(pid, `task/${pid}/children`).trim().split(' ').map(Number);
    const children = (await findMarked('')).filter((child) => direct.includes(child));
    expect(children).toHaveLength(step === 'download' ? 1 : 2);
    for (const child of children) expect(proc(child, 'environ') + proc(child, 'cmdline')).not.toContain(REGISTRY_TOKEN);

    process.kill(pid, 'SIGKILL');
    await command;
    await expect.poll(() => children.filter(isRunning)).toEqual([]);
    expect(left()).toEqual([]);
  });

  test('a power cut, once Pier starts again', async () => {
    await exec('quit');
    pier.machine.folder('pier/installs/.work-cut', { 'output/half.js': '' });
    await exec('status');
    await expect.poll(left).toEqual([]);
  });
});

test('callers share one download, which goes on when one of them leaves', async () => {
  await exec('status');
  const { client, close } = await pier.cli.link();
  const { reached, release } = registry.hold();
  const leaver = new AbortController();
  const first = client.call('installs.install', { version: '1.0.3' }, { signal: leaver.signal });
  await reached;
  const joined = Promise.withResolvers();
  const second = client.call('installs.install', { version: 'v1.0.3' }, { onUpdate: joined.resolve });
  expect(await joined.promise).toMatchObject({ step: 'downloading', total: 2 });
  leaver.abort();
  await expect(first).rejects.toThrow('cancelled');
  release();
  expect(await second).toMatchObject({ id: '1.0.3', source: 'managed' });
  expect(registry.requests.filter((path) => path.endsWith('1.0.3.tgz'))).toHaveLength(1);
  close();
  await pier.cli.json(['uninstall', '1.0.3']);
});

test('the latest installs from a scoped registry, runs a turn, and is removed only on purpose', async () => {
  const { cli, machine, gateway } = pier;
  const token = isLinux ? `\${NPM_TOKEN}` : REGISTRY_TOKEN;
  const address = registry.origin.slice('http:'.length);
  const npmrc = `registry=${registry.origin}/\n@earendil-works:registry=${registry.origin}/scoped/\n${address}/:_authToken=${token}\n`;
  writeFileSync(join(machine.home, '.npmrc'), `${npmrc}global=true\ndry-run=true\n`);

  const { stdout, stderr } = await exec('install', 'latest', '--json');
  expect(stderr).toMatch(/Asking the registry\nDownloading packages: 0 of 2\nChecking that it starts/);
  const install = JSON.parse(stdout);
  expect(install).toMatchObject({ id: '1.0.3', source: 'managed', lacks: [expect.stringContaining('sign-in')] });
  expect(registry.requests).toContain(`scoped/${PI_PACKAGE}`);
  expect(left()).toEqual(['1.0.3']);
  expect(filesHolding(cli.home.path, REGISTRY_TOKEN)).toEqual([]);
  expect(existsSync(join(machine.home, '.npm'))).toBe(false);

  await cli.addProfile('plain', gateway.url);
  await cli.json(['profile', 'add', 'pinned', '--model', 'plain/m1', '--pi', '1.0.3']);
  expect(await cli.run('pinned', 'hello')).toMatchObject({ status: 'completed', text: 'You said: hello' });
  expect(JSON.stringify(gateway.requests.at(-1))).toContain(JSON.stringify(join('installs', '1.0.3')).slice(1, -1));

  expect((await exec('uninstall', '1.0.3')).stderr).toContain('is pinned by pinned');
  expect((await exec('uninstall', BUILT_IN_PI)).stderr).toContain('is part of Pier');
  expect(await cli.json(['uninstall', '1.0.3', '--force'])).toEqual({ id: '1.0.3', pinnedBy: ['pinned'] });
  expect((await cli.run('pinned', 'hello')).error).toContain('pier install 1.0.3');
});

test('the built-in version is not downloaded, and a damaged install is mended by installing it again', async () => {
  expect(await pier.cli.json(['install', BUILT_IN_PI])).toMatchObject({ source: 'built-in' });
  expect(registry.requests).toEqual([]);

  writeFileSync((await pier.cli.json(['install', '1.0.3'])).path, 'process.exit(1)');
  const problem = async () => (await pier.cli.json(['list', 'installs'])).find(({ id }) => id === '1.0.3').problem;
  expect((await problem()).message).toContain('did not answer');
  await pier.cli.json(['install', '1.0.3']);
  expect(await problem()).toBeUndefined();
});
