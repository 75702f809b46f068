import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from '@playwright/test';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PLATFORM } from '../../build/package/libraries.ts';
import { make } from '../../build/package/make.ts';
import { root } from '../../build/paths.ts';
import { readRuntime } from '../../electron/platform/electron-runtime.ts';
import { zipOf } from '../support/bundles.ts';
import { Cli } from '../support/cli.ts';
import { bash, calling, echo, type Gateway, startGateway } from '../support/gateway.ts';
import { isLinux, Machine, until } from '../support/machine.ts';
import { NOBODY, type PrivateSystem, startPrivateSystem, whyNoPrivateSystem } from '../support/private-system.ts';
import { startRegistry } from '../support/registry.ts';
import { inTerminal } from '../support/terminal.ts';

const KEY = 'packaged-key-0123456789';
const ENTRY = 'dev.pier.app.desktop';

/** With the usual data folder, since only that Pier takes the links. */
async function startDesktop(options = {}) {
  const machine = await Machine.start({ display: true, ...options });
  delete machine.env.PIER_HOME;
  return machine;
}

describe.runIf(isLinux)('the Linux package', { timeout: 180_000 }, () => {
  let out: string;
  let app: string;
  let installer: string;
  let gateway: Gateway;

  beforeAll(async () => {
    out = mkdtempSync(join(tmpdir(), 'pier-package-'));
    app = join(out, `Pier-${PLATFORM}`);
    [installer] = await make(readRuntime(root), out, [whyNoPrivateSystem ? 'tar.gz' : 'deb']);
    gateway = await startGateway();
  }, 900_000);

  afterAll(() => {
    gateway?.close();
    rmSync(out, { recursive: true });
  });

  test('has its fuses set', async () => {
    expect(await getCurrentFuseWire(join(app, 'pier-desktop'))).toMatchObject({
      [FuseV1Options.RunAsNode]: FuseState.ENABLE,
      [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: FuseState.ENABLE,
      [FuseV1Options.EnableNodeCliInspectArguments]: FuseState.DISABLE,
      [FuseV1Options.GrantFileProtocolExtraPrivileges]: FuseState.DISABLE,
      [FuseV1Options.EnableCookieEncryption]: FuseState.DISABLE,
      [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: FuseState.DISABLE,
      [FuseV1Options.OnlyLoadAppFromAsar]: FuseState.DISABLE,
    });
  });

  test('holds only this platform’s binaries, and the licences of what it bundles', () => {
    const files = readdirSync(app, { recursive: true, encoding: 'utf8' });
    const natives = files.filter((file) => /\.(node|exe|dll|dylib)$/.test(file));
    expect(natives.map((file) => file.split('/').slice(-2).join('/')).sort()).toEqual([
      `${PLATFORM}/keytar.node`,
      `${PLATFORM}/linux-platform-x11.node`,
    ]);
    expect(files.filter((file) => /\.map$|\.d\.ts$|docs\/.*\.png$/.test(file))).toEqual([]);
    const licences = readFileSync(join(app, 'resources/app/dist/THIRD-PARTY-LICENSES.txt'), 'utf8');
    for (const name of ['react', 'zod', 'tailwindcss', 'pacote', 'undici', '@github/keytar'])
      expect(licences).toContain(`\n==== ${name} `);
    const hasTerms = /permission|redistribut|licensed under|terms|public domain/i;
    expect(licences.split('\n==== ').filter((notice) => !hasTerms.test(notice))).toEqual([]);
  });

  test('started as an AppImage is, names the image and never the place of one run', async ({ onTestFinished }) => {
    const machine = await startDesktop();
    // As where dotfiles are kept elsewhere, or /home is itself a link.
    machine.env.XDG_CONFIG_HOME = join(machine.home, 'linked-config');
    symlinkSync(machine.folder('config'), machine.env.XDG_CONFIG_HOME);
    cpSync(join(root, 'build/package/linux/AppRun'), join(out, 'AppRun'));
    const images = machine.folder('my apps', {
      'Pier.AppImage': `#!/bin/sh
export APPIMAGE="$0" APPDIR=$(mktemp -u '${out}/mount-XXXXXX')
cp -al '${app}' "$APPDIR" && cp '${out}/AppRun' "$APPDIR"
"$APPDIR/AppRun" "$@"; code=$?
rm -rf "$APPDIR"; exit $code`,
    });
    const image = join(images, 'Pier.AppImage');
    chmodSync(image, 0o755);
    const cli = Object.assign(new Cli(machine), { command: [image, '--cli'] });
    onTestFinished(() => cli.exec(['quit']).then(() => machine.stop()));

    await cli.addProfile('p', gateway.url);
    expect(await cli.run('p', 'hello')).toMatchObject({ text: 'You said: hello' });
    await expect
      .poll(async () => (await machine.run('xdg-mime', 'query', 'default', 'x-scheme-handler/pier')).stdout)
      .toBe(ENTRY);
    const entry = join(machine.home, '.local/share/applications', ENTRY);
    expect(readFileSync(entry, 'utf8')).toContain(`\nExec="${image}" `);
    await execa('desktop-file-validate', [entry]);
  });

  describe.skipIf(whyNoPrivateSystem)(`as a deb, for a user with no Node (${whyNoPrivateSystem || 'nobody'})`, () => {
    let system: PrivateSystem;
    let machine: Machine;
    let cli: Cli;

    beforeAll(async () => {
      system = await startPrivateSystem(mkdtempSync(join(out, 'system-')));
      await system.asRoot('dpkg', '--install', installer);
      machine = await startDesktop({ owner: NOBODY });
      machine.env.PATH = '/usr/bin:/bin';
      cli = Object.assign(new Cli(machine), { command: [...system.asNobodyIn(machine.home), 'pier'] });
    }, 300_000);

    afterAll(async () => {
      await cli?.exec(['quit']);
      await machine?.stop();
      await system?.stop();
    });

    test('runs a turn with a key from the keychain', async () => {
      await cli.addProfile('p', gateway.url, { key: KEY, permissions: 'auto', files: { 'a.txt': 'needle\n' } });
      await cli.exec(['quit']); // The key must outlast the app.
      gateway.script = calling(bash('id -u; command -v node || echo no node'), {
        tool: 'grep',
        input: { pattern: 'needle' },
      });
      const { text } = await cli.run('p', 'go');
      expect(JSON.parse(text)).toEqual([
        expect.stringContaining(`${NOBODY.uid}\nno node`),
        expect.stringContaining('a.txt'),
      ]);
      expect(gateway.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
      expect((await machine.run('secret-tool', 'lookup', 'account', `p/apiKey@${gateway.origin}`)).stdout).toBe(KEY);
      gateway.script = echo;
    });

    test('imports a bundle, and runs it on a pi that it installs', async ({ onTestFinished }) => {
      const registry = await startRegistry(machine);
      onTestFinished(() => registry.close());
      await registry.publishPi('1.0.3');
      const provider = { baseUrl: gateway.url, api: 'openai-completions', apiKey: `${KEY}-2`, models: [{ id: 'm2' }] };
      const zip = await zipOf({ 'models.json': { providers: { vendor: provider } } });
      const { profile } = await cli.json(['import', '-', '--yes'], { input: zip });
      expect(await cli.run(profile, 'one')).toMatchObject({ text: 'You said: one' });
      expect(gateway.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}-2`);

      await cli.json(['install', '1.0.3']);
      await cli.json(['profile', 'add', 'old', '--model', 'vendor/m2', '--pi', '1.0.3']);
      expect(await cli.run('old', 'two')).toMatchObject({ text: 'You said: two' });
    });

    test('confines a profile’s commands', async () => {
      await cli.json([
        'profile',
        'add',
        'boxed',
        '--model',
        'p/m1',
        '--permissions',
        'auto',
        '--sandbox',
        '--cwd',
        machine.folder('box'),
      ]);
      gateway.script = calling(bash('touch inside && echo made; touch ~/outside'));
      expect((await cli.run('boxed', 'go')).text).toMatch(/made.*Read-only/);
      gateway.script = echo;
    });

    test('opens pi’s terminal UI', async () => {
      const terminal = inTerminal(cli, ['pi', '--profile', 'p', '--', 'hello']);
      await terminal.sees('You said: hello');
      terminal.type('\x04');
      expect(await terminal.exitCode).toBe(0);
    });

    test('takes a link from xdg-open to a window that Chromium has sandboxed', async () => {
      const [nsenter, ...asNobody] = system.asNobodyIn(machine.home);
      const run = (...command: string[]) =>
        execa(nsenter, [...asNobody, ...command], { env: machine.env, extendEnv: false });
      await cli.exec(['quit']);
      // With the setuid helper, as on Ubuntu. The tests above have used namespaces.
      const flags = ['--background', '--disable-gpu', '--disable-namespace-sandbox', '--remote-debugging-port=0'];
      const started = run('/opt/Pier/pier-desktop', ...flags);
      let output = '';
      started.stderr.on('data', (text) => {
        output += text;
      });
      await until('the app', async () => !(await cli.exec(['status', '--no-start'])).failed);
      const browser = await chromium.connectOverCDP(await until('the debugger', () => /ws:\S+/.exec(output)?.[0]));

      await run('desktop-file-validate', `/usr/share/applications/${ENTRY}`);
      await run('xdg-open', `pier://import?url=${encodeURIComponent(`${gateway.origin}/a.zip`)}`);
      const manager = await until('the manager', () =>
        browser
          .contexts()[0]
          .pages()
          .find((page) => page.url().endsWith('/manager.html')),
      );
      await manager.getByRole('heading', { name: `Download from ${new URL(gateway.origin).host}?` }).waitFor();
      const [windowClass] = /(?<=^StartupWMClass=).*/m.exec(
        (await run('cat', `/usr/share/applications/${ENTRY}`)).stdout,
      );
      await until('a window of the entry’s class', async () => {
        return !(await machine.run('xdotool', 'search', '--onlyvisible', '--class', `^${windowClass}$`)).failed;
      });
      // Electron gives this name to Wayland's portal.
      expect(JSON.parse((await run('cat', '/opt/Pier/resources/app/package.json')).stdout).desktopName).toBe(ENTRY);

      const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
      const renderers = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
      expect(renderers).not.toEqual([]);
      for (const pid of renderers)
        expect(readFileSync(`/proc/${pid}/status`, 'utf8')).toMatch(/^NSpid:(\t\d+){2,}$.*^Seccomp:\t2$/ms);
      await Promise.all([cli.exec(['quit']), started]);
    });

    test('is removed whole, and leaves the user’s data', async () => {
      await cli.exec(['quit']);
      await system.asRoot('dpkg', '--remove', 'pier');
      const left = await system.asRoot('find', '/opt', '/usr/bin', '/usr/share/applications', '-iname', '*pier*');
      expect(left.stdout.split('\n').filter((path) => /\/(pier|dev\.pier)/i.test(path))).toEqual([]);
      expect(readdirSync(join(machine.home, '.config/Pier/profiles'))).toContain('p');
    });
  });
});
