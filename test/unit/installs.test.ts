import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { root } from '../../build/paths.ts';
import { Home } from '../../electron/home/home.ts';
import { openSettings } from '../../electron/home/preferences.ts';
import { Trash } from '../../electron/home/trash.ts';
import { notesBetween, parseChangelog } from '../../electron/installs/changelog.ts';
import { Installs } from '../../electron/installs/installs.ts';
import { locatePi } from '../../electron/installs/locate.ts';
import type { UserEnvironment } from '../../electron/launch/user-environment.ts';
import { listenOnLoopback, sendJson } from '../../electron/platform/loopback.ts';
import { locateResources } from '../../electron/platform/resources.ts';
import { describeSource } from '../../shared/install.ts';
import { isLinux, Machine } from '../support/machine.ts';
import { BUILT_IN_PI, PI_PACKAGE, piPath } from '../support/pis.ts';
import { fakePi, type Registry, startRegistry } from '../support/registry.ts';

const MODULE = `node_modules/${PI_PACKAGE}`;
const machine = new Machine();
let registry: Registry;

function open(name: string, variables: Record<string, string> = {}) {
  const home = new Home(machine.folder(name));
  const settings = openSettings(home);
  const environment = { read: async () => ({ ...machine.env, PATH: '', ...variables }) } as UserEnvironment;
  const resources = locateResources(root);
  const installs = new Installs({
    home,
    resources,
    settings,
    environment,
    trash: new Trash(home),
    log() {},
    mark: name,
  });
  return { home, settings, installs };
}

beforeAll(async () => {
  vi.stubEnv('HOME', machine.home);
  registry = await startRegistry(machine);
});
afterAll(() => {
  registry.close();
  return machine.stop();
});

describe.runIf(isLinux)('finding pi', () => {
  test.each([
    ['fnm', `.local/share/fnm/node-versions/v24.1.0/installation/lib/${MODULE}`],
    ['Volta', `.volta/tools/image/packages/${PI_PACKAGE}/lib/${MODULE}`],
    ['Homebrew', `brew/opt/pi-coding-agent/libexec/lib/${MODULE}`],
    ['Bun', `.bun/install/global/${MODULE}`],
    ['pnpm', `.local/share/pnpm/global/5/${MODULE}`],
    ['npm', `prefix/lib/${MODULE}`],
    ['mise', `.local/share/mise/installs/node/24.1.0/lib/${MODULE}`],
    ['nvm', '.nvm/versions/node/v20.0.0/lib/node_modules/@mariozechner/pi-coding-agent'],
  ])('installed by %s', async (origin, path) => {
    const id = machine.folder(`user/${path}`, fakePi('1.2.3', ''));
    const { installs } = open(origin, { HOMEBREW_PREFIX: '~/brew', npm_config_prefix: '~/prefix' });
    expect(await installs.found()).toContainEqual(expect.objectContaining({ id, origin, version: '1.2.3' }));
  });

  test('two of one version under two Nodes are told apart', async () => {
    for (const node of ['v22.19.0', 'v24.1.0'])
      machine.folder(`user/.nvm/versions/node/${node}/lib/${MODULE}`, fakePi('1.7.7', ''));
    const found = await open('two').installs.found();
    const twins = found.filter(({ version }) => version === '1.7.7');
    expect(twins.map((install) => describeSource(install, found))).toEqual([
      'Installed by nvm (v22.19.0)',
      'Installed by nvm (v24.1.0)',
    ]);
  });

  test('pi’s own install keeps its pin when it updates itself', async () => {
    const { installs } = open('own');
    const id = machine.folder('user/.pi/agent/install');
    const bin = machine.folder('user/.pi/agent/bin', { pi: '#!/bin/sh\nread v < "$dir/install/current-version"\n' });
    for (const version of ['1.4.0', '1.5.0']) {
      machine.folder(`user/.pi/agent/install/releases/${version}/${MODULE}`, fakePi(version, ''));
      machine.folder('user/.pi/agent/install', { 'current-version': `${version}\n` });
      expect([installs.find(id).version, locatePi(join(bin, 'pi')).version]).toEqual([version, version]);
    }
    expect(await installs.found()).toContainEqual(expect.objectContaining({ id, origin: 'pi’s installer' }));
  });

  test('shims lead to the script, and anything else to nothing', () => {
    const path = join(machine.folder(`a b/${MODULE}`, fakePi('1.2.3', '')), 'cli.js');
    const folder = machine.folder('a b', {
      sh: `#!/bin/sh\nexec node  "$basedir/${MODULE}/cli.js" "$@"\n`,
      'pi.cmd': `node  "%~dp0\\${MODULE.replaceAll('/', '\\')}\\cli.js" %*\r\n`,
      brew: `#!/bin/bash\nPI_SKIP_VERSION_CHECK="1" exec "${machine.root}/a b/libexec/pi" "$@"\n`,
      'libexec/.keep': '',
      'loop/pi': 'exec "$basedir/pi"',
      'other/package.json': '{ "name": "pi", "version": "2.0.0", "bin": { "pi": "cli.js" } }',
      'other/cli.js': '',
    });
    symlinkSync(path, join(folder, 'libexec', 'pi'));
    for (const shim of ['sh', 'pi.cmd', 'brew'])
      expect(locatePi(join(folder, shim))).toEqual({ version: '1.2.3', path });
    for (const other of ['loop/pi', 'other', 'other/cli.js', 'none'])
      expect(locatePi(join(folder, other))).toBeUndefined();

    const volta = machine.folder('user/.volta/bin', { 'volta-shim': '' });
    symlinkSync(join(volta, 'volta-shim'), join(volta, 'pi'));
    expect(locatePi(join(volta, 'pi')).path).toContain('.volta/tools/image/packages');
  });

  test('a version means Pier’s own, and a managed twin of the built-in one goes by its path', async () => {
    const { installs, home } = open('twins');
    await expect(installs.resolve('1.2.3')).rejects.toThrow('pi 1.2.3 is not installed in Pier');
    machine.folder(`twins/installs/${BUILT_IN_PI}/${MODULE}`, fakePi(BUILT_IN_PI, ''));
    const id = join(home.installs, BUILT_IN_PI);
    expect(installs.find(id)).toMatchObject({ id, source: 'managed' });
    for (const pin of [undefined, BUILT_IN_PI, piPath(BUILT_IN_PI)])
      expect(await installs.resolve(pin)).toBe(installs.builtIn);
  });
});

test('a package comes with its dependencies, but without its peers, and none of its scripts runs', async () => {
  const ran = join(machine.root, 'ran');
  const manifest = { name: '@acme/tools', dependencies: { jiti: '*' }, peerDependencies: { [PI_PACKAGE]: '*' } };
  const scripts = { postinstall: `echo > "${ran}"` };
  const { installs, home } = open('packages', { npm_config_ignore_scripts: 'false' });
  const folder = join(home.path, 'packages', 'tools');
  for (const version of ['1.0.0', '2.0.0']) {
    await registry.publishFiles({ 'package.json': JSON.stringify({ ...manifest, version, scripts }) });
    const own = await installs.installPackage('@acme/tools', folder);
    expect(JSON.parse(readFileSync(join(own, 'package.json'), 'utf8')).version).toBe(version);
  }
  await expect(installs.installPackage('@acme/tools@3', folder)).rejects.toThrow('does not have');
  expect(readdirSync(join(folder, 'node_modules')).filter((name) => name[0] !== '.')).toEqual(['@acme', 'jiti']);
  expect(existsSync(ran)).toBe(false);
});

test('requests go through the user’s proxy', async ({ onTestFinished }) => {
  const asked: string[] = [];
  const proxy = createServer((request, response) => {
    asked.push(request.url);
    sendJson(response, 403, {});
  });
  onTestFinished(() => void proxy.close());
  const { installs } = open('proxied', { HTTP_PROXY: await listenOnLoopback(proxy) });
  await expect(installs.releaseWatch.versions()).rejects.toThrow('refused access');
  expect(asked).toEqual([expect.stringContaining(registry.origin)]);
});

test('a new release is looked for once a day, and not offline or when switched off', async () => {
  await registry.publishFiles(fakePi('9.0.0', ''));
  registry.reset();
  await open('offline').installs.releaseWatch.checkIfDue();
  const { installs, settings } = open('online', { PI_OFFLINE: '' });
  await settings.update(() => ({ checksForUpdates: false }));
  await installs.releaseWatch.checkIfDue();
  expect(registry.requests).toEqual([]);

  await settings.update(() => ({ checksForUpdates: true }));
  await installs.releaseWatch.checkIfDue();
  expect(installs.releases).toEqual({ newer: '9.0.0' });
  registry.reset();
  await open('online', { PI_OFFLINE: '' }).installs.releaseWatch.checkIfDue();
  expect(registry.requests).toEqual([]);

  await registry.publishFiles(fakePi('9.1.0', ''));
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 25 * 3_600_000);
  await installs.releaseWatch.checkIfDue().finally(() => clock.mockRestore());
  expect(installs.releases).toEqual({ newer: '9.1.0' });
  expect(registry.requests.filter((path) => path.endsWith('.tgz'))).toEqual([]);
});

test('pi’s changelog is cut to what a move brings', () => {
  const notes = parseChangelog(readFileSync(join(piPath('1.0.3'), 'CHANGELOG.md'), 'utf8'));
  expect(notesBetween(notes, '1.0.1', '1.0.3').map(({ version }) => version)).toEqual(['1.0.3', '1.0.2']);
  expect(notesBetween(notes, '1.11.0', '0.84.0')).toEqual([
    { version: '0.84.0', date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/), text: expect.stringMatching(/^### /) },
  ]);
});
