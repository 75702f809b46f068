import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { editFile } from '../support/files.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { isLinux } from '../support/machine.ts';
import { BUILT_IN_PI, PI_PACKAGE, piPath } from '../support/pis.ts';
import { fakePi, placePi } from '../support/registry.ts';

// As a desktop starts its apps.
const pier = useHeadlessPier((machine) => {
  machine.env.PATH = '/usr/bin:/bin';
  machine.folder('user', { '.profile': 'PATH="$HOME/links:$PATH"\n' });
});

const MODULE = `node_modules/${PI_PACKAGE}`;
const inHome = (path: string) => join(pier.machine.home, path);
const list = () => pier.cli.json(['list', 'installs']);
const listed = async (id: string) => (await list()).find((install) => install.id === id);

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

/** pi's prompt names its own docs, which shows which install ran. */
async function expectTurnOn(folder: string, ...pin: string[]) {
  const name = `p${pier.gateway.requests.length}-${Date.now()}`;
  await pier.cli.json(['profile', 'add', name, '--model', 'main/m1', ...pin.flatMap((pi) => ['--pi', pi])]);
  expect(await pier.cli.run(name, 'hello')).toMatchObject({ status: 'completed', text: 'You said: hello' });
  expect(JSON.stringify(pier.gateway.requests.at(-1))).toContain(`${folder}/docs`);
}

describe.runIf(isLinux)('on a machine with pis of its own', () => {
  test('one under nvm is found with a bare PATH, once for all its links, and runs a turn', async () => {
    await pier.cli.addProfile('main', pier.gateway.url);
    const folder = inHome(`.nvm/versions/node/v24.1.0/lib/${MODULE}`);
    link(placePi(folder), inHome('.nvm/versions/node/v24.1.0/bin/pi'));
    link(inHome('.nvm/versions/node/v24.1.0/bin/pi'), inHome('links/pi'));

    const own = (await list()).filter(({ path }) => path.startsWith(pier.machine.root));
    expect(own).toMatchObject([{ id: folder, version: '1.0.3', source: 'found', origin: 'nvm', isChecking: false }]);
    expect(own[0].problem).toBeUndefined();
    expect((await pier.cli.exec(['list', 'installs'])).stdout).toMatch(/1\.0\.3 +Installed by nvm +ready +\//);
    await expectTurnOn(folder, folder);
    expect((await pier.cli.exec(['uninstall', '--force', folder])).stderr).toContain('leaves it alone');
  });

  test('a pi.cmd in a path with spaces starts, as itself and not as another of its version', async () => {
    const prefix = pier.machine.folder('Program Files/node js', {
      'pi.cmd': `@ECHO off\r\nSET dp0=%~dp0\r\n"%_prog%"  "%dp0%\\${MODULE.replaceAll('/', '\\')}\\dist\\bundle\\cli.js" %*\r\n`,
    });
    const path = placePi(join(prefix, MODULE), BUILT_IN_PI);
    const id = join(prefix, 'pi.cmd');
    expect(await pier.cli.json(['install', id])).toMatchObject({ id, path, version: BUILT_IN_PI, source: 'found' });
    await expectTurnOn(join(prefix, MODULE), id);
    await expectTurnOn(piPath(BUILT_IN_PI), BUILT_IN_PI);

    await pier.cli.json(['install', id, '--default']);
    await expectTurnOn(join(prefix, MODULE));
    expect(await listed(BUILT_IN_PI)).toMatchObject({ isDefault: false, wasDefault: true });
    expect((await pier.cli.exec(['uninstall', '--force', id])).stderr).toContain('is the default');
    await pier.cli.json(['install', BUILT_IN_PI, '--default']);

    rmSync(id);
    expect((await listed(id)).problem.message).toBe(`There is no pi at ${id}.`);
    await pier.cli.json(['uninstall', '--force', id]);
    expect(await listed(id)).toBeUndefined();
  });

  test('a standalone program is run as it is', async () => {
    const real = placePi(pier.machine.folder('inside'));
    const folder = pier.machine.folder('standalone', {
      'package.json': readFileSync(join(piPath('1.0.3'), 'package.json'), 'utf8'),
      pi: `#!/bin/sh\nexec '${process.execPath}' '${real}' "$@"\n`,
    });
    chmodSync(join(folder, 'pi'), 0o755);
    expect(await pier.cli.json(['install', join(folder, 'pi')])).toMatchObject({ path: join(folder, 'pi') });
    await expectTurnOn(join(pier.machine.root, 'inside'), join(folder, 'pi'));
  });

  test('one that is too old, or does not start, is listed with the reason and refused', async () => {
    const old = pier.machine.folder(`user/.bun/install/global/${MODULE}`, fakePi('0.83.0', ''));
    const broken = pier.machine.folder(`user/.npm-global/lib/${MODULE}`, fakePi('1.2.0', 'throw new Error("Torn")'));
    for (const [id, words] of [
      [old, 'Pier needs 0.84.0 or later'],
      [broken, 'Torn'],
    ]) {
      expect(JSON.stringify((await listed(id)).problem)).toContain(words);
      expect((await pier.cli.exec(['install', id, '--default'])).stderr).toContain(words);
    }
    expect((await pier.cli.exec(['install', '/usr/bin/env'])).stderr).toContain('There is no pi at /usr/bin/env');
  });

  test('a handshake is made once for each revision of the script, across restarts', async () => {
    const script = placePi(pier.machine.folder('counted'));
    const starts = join(pier.machine.root, 'starts');
    const count = `process.getBuiltinModule('fs').appendFileSync('${starts}', process.env.PI_OFFLINE);`;
    editFile(script, (text) => text.replace('\n', `\n${count}\n`));
    await pier.cli.json(['install', script]);
    await pier.cli.exec(['quit']);
    await list();
    expect(readFileSync(starts, 'utf8')).toBe('1');
    editFile(script, (text) => `${text}\n`);
    await list();
    expect(readFileSync(starts, 'utf8')).toBe('11');
  });
});
