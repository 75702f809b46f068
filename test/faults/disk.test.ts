import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { root } from '../../build/paths.ts';
import { BACKGROUND_FLAG, runtimeFlags } from '../../electron/platform/electron-flags.ts';
import { App } from '../support/app.ts';
import { writeFiles } from '../support/bundles.ts';
import { Cli, electronPath } from '../support/cli.ts';
import { echo, type Gateway, startGateway } from '../support/gateway.ts';
import { Machine, until } from '../support/machine.ts';
import { piPath } from '../support/pis.ts';
import { fakePi, startRegistry } from '../support/registry.ts';
import { see } from '../support/windowed.ts';
import { callAsWindow } from './as-window.ts';
import { canMount, NEEDS_MOUNT, ScratchDisk } from './scratch-disk.ts';

/** More than is left in the last block of any file. */
const LONG = 'word '.repeat(2000);

let machine: Machine;
let gateway: Gateway;
let cli: Cli;
let disk: ScratchDisk;

const FAULTS = {
  full: { begin: () => disk.fill(), cause: /disk .* is full\. Free some space/ },
  'read-only': { begin: () => disk.makeReadOnly(), cause: /disk .* is read-only\. Make it writable/ },
};
type Fault = keyof typeof FAULTS;

function expectNamed(text: string, fault: Fault = 'full') {
  expect(text).toMatch(FAULTS[fault].cause);
  expect(text).toContain(disk.path);
}

async function expectRefused(args: string[], fault?: Fault, input?: string) {
  const { exitCode, stderr } = await cli.exec(args, { input });
  expectNamed(stderr, fault);
  expect(exitCode).toBe(1);
}

/** All that a save or an import may change, stray temporary files included. */
function stored() {
  return readdirSync(disk.path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => /^.(gateways|profiles|bundles|trust|installs)\//.test(path.slice(disk.path.length)))
    .filter((path) => !/\/(agent|sessions)\//.test(path))
    .map((path) => [path, readFileSync(path, 'utf8')]);
}

const keys = async () =>
  (await machine.run('secret-tool', 'search', '--all', 'service', `Pier ${cli.home.id}`)).stdout.match(/^secret.*/gm);

describe.runIf(canMount)(`Pier’s data on a failing disk (${NEEDS_MOUNT})`, () => {
  beforeAll(async () => {
    machine = await Machine.start({ display: true });
    gateway = await startGateway();
    cli = new Cli(machine);
    disk = new ScratchDisk(machine.folder('pier'));
  });
  beforeEach(() => {
    gateway.script = echo;
  });
  afterEach(() => disk.mend());
  afterAll(async () => {
    await cli.exec(['quit']);
    disk.remove();
    gateway.close();
    await machine.stop();
  });

  test('a first start on a full disk says so, and the Tour is whole once there is room', async () => {
    disk.fill();
    const { problems } = await cli.json(['status']);
    expectNamed(problems.map(({ message, hint }) => `${message} ${hint}`).join());
    disk.mend();
    expect((await cli.run('tour', 'hi')).status).toBe('completed');
    const folder = cli.home.scratchFolder('tour');
    expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).not.toContain('');
    expect((await cli.json(['status'])).problems).toEqual([]);
    await cli.addProfile('work', gateway.url); // For the tests that follow.
  });

  test.each(['full', 'read-only'] as const)('%s: each change is refused by name, and works later', async (fault) => {
    const { conversation } = await cli.run('work', 'the harbour');
    const provider = { baseUrl: gateway.url, api: 'openai-completions', apiKey: 'bundled-key', models: [{ id: 'm1' }] };
    const bundle = writeFiles(machine.folder(fault), { 'models.json': { providers: { [`${fault}-b`]: provider } } });
    const changes = [
      ['gateway', 'add', fault, '--url', gateway.url, '--model', 'm1', '--key-stdin'],
      ['profile', 'add', fault, '--model', 'work/m1'],
      ['import', bundle, '--yes', '--name', `${fault}-b`],
      ['schedule', 'add', 'work', '--cron', '0 0 1 7 *', fault],
      ['run', '--conversation', conversation, LONG],
    ];
    const before = [stored(), await keys()];
    FAULTS[fault].begin();
    gateway.requests.length = 0;
    for (const args of changes) await expectRefused(args, fault, args.includes('--key-stdin') ? 'new-key' : '');
    expect([stored(), await keys()]).toEqual(before);
    expect(gateway.requests).toEqual([]);
    expect(await cli.json(['search', 'harbour'])).toContainEqual(expect.objectContaining({ conversation }));

    disk.mend();
    for (const args of changes) await cli.json(args, { input: args.includes('--key-stdin') ? 'new-key' : '' });
  });

  test.each(['built-in', '0.84.0'])(
    'a reply that pi %s cannot store fails its turn, and spares the rest',
    async (pi) => {
      const name = `filling-${pi.replaceAll('.', '')}`;
      await cli.json([
        'profile',
        'add',
        name,
        '--model',
        'work/m1',
        ...(pi === 'built-in' ? [] : ['--pi', piPath(pi)]),
      ]);
      const fillingUp = () => {
        disk.fill();
        return { text: LONG };
      };
      const turn = (prompt: string, conversation?: string) => {
        disk.mend();
        gateway.script = prompt === 'fill' ? fillingUp : echo;
        return cli.run(name, prompt, ...(conversation ? ['--conversation', conversation] : []));
      };
      const { conversation } = await turn('the harbour');
      const failed = await turn('fill', conversation);
      expect(failed.status).toBe('failed');
      expectNamed(failed.error);

      expect((await turn('the lighthouse', conversation)).status).toBe('completed');
      expect(JSON.stringify(gateway.requests.at(-1).body)).toMatch(/the harbour.*the lighthouse/);
    },
  );

  test('an import and an install that run out of room halfway leave nothing', async ({ onTestFinished }) => {
    const registry = await startRegistry(machine);
    onTestFinished(registry.close);
    const bulk = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`prompts/p${index}.md`, LONG]));
    await registry.publishFiles({ ...fakePi('1.0.2', ''), ...bulk });
    const bundle = writeFiles(machine.folder('bulky'), { 'settings.json': {}, ...bulk });
    const before = stored();
    disk.fill(1000);
    await expectRefused(['import', bundle, '--yes', '--name', 'work']);
    await expectRefused(['install', '1.0.2']);
    expect(stored()).toEqual(before);
  });

  test('a start on a read-only disk is refused by name, from the command and from the desktop', async () => {
    await cli.exec(['quit']);
    disk.makeReadOnly();
    await expectRefused(['status'], 'read-only');
    const { exitCode, stderr } = await launchApp();
    expectNamed(stderr, 'read-only');
    expect(exitCode).toBe(1);
  });

  test('what is typed and what was spent wait in memory, with a warning, until there is room', async () => {
    await cli.exec(['quit']);
    disk.fill();
    const app = await App.launch(machine);
    const manager = await app.openManager();
    await see(manager.getByText(/disk .* is full/)).toBeVisible();

    disk.mend();
    const requests = async () => (await cli.usage()).total.requests;
    const before = await requests();
    gateway.script = (request) => {
      disk.makeReadOnly();
      return echo(request);
    };
    expectNamed((await cli.run('work', 'paid for')).error, 'read-only');
    await see(manager.getByText(/disk .* is read-only/).first()).toBeVisible();
    await callAsWindow(manager, 'drafts.write', { box: 'quick', text: 'half a thought' });
    await app.inMain(() => new Promise((resolve) => setTimeout(resolve, 400))); // Behind the timer of the draft's save.

    disk.mend();
    expect(await requests()).toBe(before + 1);
    const draft = join(cli.home.drafts, 'quick.json');
    await expect.poll(() => existsSync(draft) && readFileSync(draft, 'utf8')).toContain('half a thought');
    await see(manager.getByText(/disk .* is read-only/)).toHaveCount(0);
    await app.quit();
  });

  test('a quit warns of a draft that has found no room, and gives up the caches to save it', async () => {
    const app = await App.launch(machine);
    await cli.json(['search', 'harbour']);
    disk.fill();
    await callAsWindow(app.quick, 'drafts.write', { box: 'quick', text: LONG });
    await expect.poll(async () => (await cli.json(['status'])).unsaved).toContain('may lose what you have typed');

    await callAsWindow(app.quick, 'app.quit');
    const question = () => machine.run('xdotool', 'search', '--onlyvisible', '--name', 'Quit Pier');
    const id = await until('the question', async () => (await question()).stdout);
    await machine.xdotool('windowactivate', '--sync', id, 'key', 'Return');
    await until('the question to close', async () => (await question()).failed);

    const [, { stderr }] = await Promise.all([app.closed(), cli.exec(['quit'])]);
    expect(stderr).toMatch(/is full\. If Pier quits now/);
    expect(JSON.parse(readFileSync(join(cli.home.drafts, 'quick.json'), 'utf8')).text).toBe(LONG);
  });
});

function launchApp() {
  return machine.run(electronPath, root, BACKGROUND_FLAG, ...runtimeFlags());
}
