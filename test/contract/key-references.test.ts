import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { editJson, filesHolding } from '../support/files.ts';
import { bash, calling, echo, startGateway } from '../support/gateway.ts';
import { useHeadlessPier } from '../support/headless.ts';
import { json, listing } from '../support/listings.ts';
import { isLinux } from '../support/machine.ts';

const SECRET = 'from-the-shell-71c9e4d0';

const pier = useHeadlessPier((machine) => {
  machine.env.MY_API_KEY = SECRET;
});

const sentKeys = () => pier.gateway.requests.map(({ headers }) => headers.authorization);

async function add(id: string, ...flags: string[]) {
  const gateway = await pier.cli.json(['gateway', 'add', id, '--url', pier.gateway.url, '--model', 'm1', ...flags]);
  await pier.cli.json(['profile', 'add', id, '--model', `${id}/m1`, '--permissions', 'auto']);
  return gateway;
}

/** A command that leaves a line for each time that it runs. */
function counting(name: string, then: string) {
  const log = join(pier.machine.root, `${name}.log`);
  return {
    command: `echo ran >> '${log}'; ${then.replace('RUNS', `$(wc -l < '${log}')`)}`,
    runs: () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').length - 1 : 0),
  };
}

describe('a variable', () => {
  test('is resolved in each way that a file may name it, and never sent as text', async () => {
    const { cli } = pier;
    await add('named');
    const references = ['{env:MY_API_KEY}', '$MY_API_KEY', `\${MY_API_KEY}`, 'MY_API_KEY'];
    for (const apiKey of references) {
      editJson(cli.home.gatewayFile('named'), { apiKey, headers: { 'X-Who': `me \${MY_API_KEY}` } });
      await cli.run('named', 'hi');
    }
    expect(sentKeys()).toEqual(references.map(() => `Bearer ${SECRET}`));
    expect(pier.gateway.requests[0].headers['x-who']).toBe(`me ${SECRET}`);
    expect(filesHolding(cli.home.path, SECRET)).toEqual([]);
  });

  test.each([
    ['--key-env', 'MY_API_KEY'],
    ['--key-stdin', '{env:MY_API_KEY}'],
    ['--key-stdin', '$MY_API_KEY\n'],
  ])('given as %s %j serves discovery and stays a reference', async (flag, text) => {
    const { cli, gateway } = pier;
    gateway.script = listing(['m1'], SECRET);
    const args = [
      'gateway',
      'add',
      `given-${text.length}`,
      '--url',
      gateway.url,
      flag,
      ...(flag === '--key-env' ? [text] : []),
    ];
    expect(await cli.json(args, { input: text })).toMatchObject({
      key: 'variable',
      models: [{ id: 'm1' }],
      problems: [],
    });
  });

  test('that is not set is named, and nothing is sent', async () => {
    const { problems } = await add('unset', '--key-env', 'MISSING_KEY');
    expect(problems).toMatchObject([{ message: expect.stringContaining('MISSING_KEY, which is not set') }]);
    expect((await pier.cli.run('unset', 'hi')).error).toContain('MISSING_KEY, which is not set');
    expect(sentKeys()).toEqual([]);
  });

  test('does not follow its gateway to another origin until it is given again', async ({ onTestFinished }) => {
    const { cli } = pier;
    const moved = await startGateway();
    onTestFinished(moved.close);
    await add('moving', '--key-env', 'MY_API_KEY');
    const { problems } = await cli.json(['gateway', 'add', 'moving', '--url', moved.url]);
    expect(problems).toMatchObject([{ message: expect.stringContaining(`awaits your approval for ${moved.origin}`) }]);
    expect(await cli.run('moving', 'hi')).toMatchObject({ status: 'failed', errorCode: 'key' });
    expect((await cli.exec(['gateway', 'refresh', 'moving'])).exitCode).toBe(1);
    expect(moved.requests).toEqual([]);

    await cli.json(['gateway', 'add', 'moving', '--key-env', 'MY_API_KEY']);
    await cli.run('moving', 'hi');
    expect(moved.requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
  });
});

describe.runIf(isLinux)('a command', () => {
  test('that was written into the file never runs, is not agreed by a save, and is not shown to the CLI', async () => {
    const { cli } = pier;
    const { command, runs } = counting('unapproved', 'echo printed-key');
    await add('unapproved');
    editJson(cli.home.gatewayFile('unapproved'), { apiKey: `!${command}` });
    const saved = await cli.json(['gateway', 'add', 'unapproved', '--model', 'm2']);
    await cli.exec(['gateway', 'refresh', 'unapproved']);
    expect((await cli.run('unapproved', 'hi')).error).toContain('a command that you have not approved');
    expect([runs(), sentKeys()]).toEqual([0, []]);
    expect(JSON.stringify(saved)).not.toContain('printed-key');

    const { client, close } = await cli.link();
    await expect(client.call('gateways.allow', { id: 'unapproved', fingerprint: '' }).finally(close)).rejects.toThrow(
      'not open to the command line',
    );
  });

  test('that was typed runs once for many requests, and again after a 401', async () => {
    const { cli, gateway } = pier;
    const { command, runs } = counting('approved', 'echo token-RUNS');
    await add('approved', '--key-command', command);
    expect(runs()).toBe(0);
    gateway.script = calling(bash('true'), bash('true'));
    await cli.run('approved', 'hi');
    gateway.script = () => json({ error: { message: 'expired' } }, 401);
    await cli.run('approved', 'hi');
    gateway.script = echo;
    await cli.run('approved', 'hi');
    expect(sentKeys()).toEqual([...Array(4).fill('Bearer token-1'), 'Bearer token-2']);
    expect(runs()).toBe(2);
  });

  test('that fails is named, and runs again only when the user asks again', async () => {
    const { command, runs } = counting('failing', 'echo the vault is locked >&2; exit 3');
    await add('failing', '--key-command', command);
    for (const attempt of [1, 2]) {
      expect((await pier.cli.run('failing', 'hi')).error).toMatch(/exit code 3.*\nthe vault is locked/);
      expect(runs()).toBe(attempt);
    }
    expect(sentKeys()).toEqual([]);
  });
});

test.runIf(isLinux)('a removed gateway’s key goes when Pier quits, but not that of a new one of its name', async () => {
  const { cli, gateway, machine } = pier;
  const keychain = async () =>
    (await machine.run('secret-tool', 'search', '--all', 'service', `Pier ${cli.home.id}`)).stdout;
  await cli.addProfile('reborn', gateway.url, { key: 'the-old-key' });
  expect(await cli.json(['gateway', 'remove', 'reborn'])).toEqual({ id: 'reborn', profiles: ['reborn'] });
  expect((await cli.exec(['gateway', 'remove', 'reborn'])).stderr).toContain('There is no gateway “reborn”');
  await cli.json(['gateway', 'add', 'reborn', '--url', gateway.url, '--model', 'm1', '--key-stdin'], {
    input: 'the-new-key',
  });
  expect(await keychain()).toContain('the-old-key');

  await cli.exec(['quit']);
  expect(await keychain()).not.toContain('the-old-key');
  await cli.run('reborn', 'hi');
  expect(sentKeys()).toEqual(['Bearer the-new-key']);
});
