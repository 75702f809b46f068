import { chmodSync, cpSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { completeForNpm } from '../../build/package/npm.ts';
import { dist } from '../../build/paths.ts';
import manifest from '../../package.json' with { type: 'json' };
import { Cli, electronPath } from '../support/cli.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { isLinux, Machine } from '../support/machine.ts';
import { type Registry, startRegistry } from '../support/registry.ts';

const VERSION = manifest.devDependencies.electron;

/** Electron's npm package, with an installer that takes this checkout's Electron in place of GitHub's. */
const electronPackage = (installer: string) => ({
  'package.json': JSON.stringify({ name: 'electron', version: VERSION }),
  'path.txt': 'electron',
  'install.js': installer,
});

describe.runIf(isLinux)('`npm install -g` of the tarball', { timeout: 180_000 }, () => {
  let machine: Machine;
  let registry: Registry;
  let gateway: Gateway;
  let cli: Cli;
  let prefix: string;
  let cache: string;

  beforeAll(async () => {
    machine = await Machine.start();
    [registry, gateway] = await Promise.all([startRegistry(machine), startGateway()]);
    const npm = (cwd: string, ...args: string[]) => execa('npm', args, { cwd, env: machine.env, extendEnv: false });
    // A copy, and without `prepare`, since other tests are running from `dist/`.
    const copy = machine.folder('copy', { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
    cpSync(dist, join(copy, 'dist'), { recursive: true });
    await completeForNpm(join(copy, 'dist'));
    const { stdout: tarball } = await npm(copy, 'pack', '--silent');
    prefix = machine.folder('prefix');
    await npm(copy, 'install', '--global', '--offline', '--prefix', prefix, `./${tarball}`);

    // micromamba would fetch the stand-in.
    machine.env.PATH = `${machine.folder('bin', { micromamba: '#!/bin/sh\nexit 1' })}:${machine.env.PATH}`;
    chmodSync(join(machine.root, 'bin', 'micromamba'), 0o755);
    machine.env.ELECTRON_MIRROR = registry.origin; // So that GitHub is not tried.
    cli = Object.assign(new Cli(machine), { command: [join(prefix, 'bin', 'pier')] });
    cache = join(machine.home, '.cache', 'pier');
  }, 600_000);

  afterAll(async () => {
    await cli?.exec(['quit']);
    gateway.close();
    registry.close();
    await machine.stop();
  });

  test('says what to do when Electron cannot be had, and keeps no part of it', async () => {
    await registry.publishFiles(electronPackage('throw new Error("no route")'));
    const { exitCode, stderr } = await cli.exec(['status']);
    expect(stderr).toMatch(/could not be downloaded \(Error: no route\).*ELECTRON_MIRROR/s);
    expect(exitCode).toBe(1);
    expect(readdirSync(cache)).toEqual([]);
  });

  test('fetches Electron once, writes nothing beside itself, and runs a turn', async () => {
    const source = JSON.stringify(dirname(electronPath));
    await registry.publishFiles(electronPackage(`require('fs').symlinkSync(${source}, __dirname + '/dist')`));
    const installed = readdirSync(prefix, { recursive: true });
    await cli.addProfile('p', gateway.url);
    await cli.exec(['quit']);
    registry.requests.length = 0;

    expect(await cli.run('p', 'hello')).toMatchObject({ text: 'You said: hello' });
    expect(gateway.requests[0].headers.authorization).toBe('Bearer test-key-0123456789');
    expect(registry.requests).not.toContain('electron');
    expect(readdirSync(cache)).toEqual([`electron-${VERSION}`]);
    expect(readdirSync(prefix, { recursive: true })).toEqual(installed);
  });
});
