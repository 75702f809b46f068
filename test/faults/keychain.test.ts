import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { writeFiles } from '../support/bundles.ts';
import { isRunning } from '../support/files.ts';
import { isLinux, until } from '../support/machine.ts';
import { useWindowedPier } from '../support/windowed.ts';
import { callAsWindow } from './as-window.ts';

describe.runIf(isLinux)('a keychain', () => {
  const pier = useWindowedPier();
  const call = (method: string, input: object) => callAsWindow(pier.app.quick, method, input);
  const addGateway = (id: string, input: string) =>
    pier.app.cli.json(['gateway', 'add', id, '--url', pier.gateway.url, '--model', 'm1', '--key-stdin'], { input });
  let bundle: string;

  async function secrets() {
    const { stdout } = await pier.machine.run(
      'secret-tool',
      'search',
      '--all',
      'service',
      `Pier ${pier.app.cli.home.id}`,
    );
    return stdout.match(/(?<=^secret = ).*/gm).sort();
  }

  async function keySentFor(profile: string) {
    expect((await pier.app.cli.run(profile, 'hi')).error).toBeUndefined();
    return pier.gateway.requests.at(-1).headers.authorization;
  }

  /** There is no program here to show the prompt, which comes to the same as a user who cancels it. */
  const lock = () =>
    pier.machine.run(
      ...['dbus-send', '--session', '--print-reply', '--dest=org.freedesktop.secrets', '/org/freedesktop/secrets'],
      ...['org.freedesktop.Secret.Service.Lock', 'array:objpath:/org/freedesktop/secrets/collection/login'],
    );

  async function endKeyring() {
    if (pier.machine.keyring.kill('SIGKILL')) await once(pier.machine.keyring, 'exit');
  }

  const mend = () => endKeyring().then(() => pier.machine.startKeyring());

  /** Pier then has read no key. */
  async function restart(meanwhile?: () => Promise<unknown>) {
    await pier.app.quit();
    await meanwhile?.();
    pier.app = await App.launch(pier.machine);
  }

  beforeAll(async () => {
    const { app, gateway, machine } = pier;
    const provider = (apiKey: string) => ({
      baseUrl: gateway.url,
      api: 'openai-completions',
      apiKey,
      models: [{ id: 'm1' }],
    });
    bundle = writeFiles(machine.folder('bundle'), { 'models.json': { providers: { team: provider('$TEAM_KEY') } } });
    const { id, revision, secrets } = await call('bundles.open', { source: { path: bundle }, profile: 'team' });
    await call('bundles.apply', { review: id, revision, profile: 'team', keys: { [secrets[0].id]: 'typed-key' } });
    await app.cli.addProfile('work', gateway.url, { key: 'work-key' });
    await call('profiles.edit', { name: 'work', env: [{ name: 'TOKEN', value: 'own-token', secret: true }] });
  });

  test.each([
    { how: 'is locked', spoil: lock, cause: 'it is locked' },
    { how: 'is gone', spoil: endKeyring, cause: 'none is running' },
  ])('that $how is named, loses no secret to any change, and works when it is back', async ({ spoil, cause }) => {
    const { cli } = pier.app;
    const before = await secrets();
    const reference = () => /\{keychain:[^}]*/.exec(readFileSync(cli.home.gatewayFile('team'), 'utf8'))?.[0];
    const referred = reference();
    await restart(spoil);

    const { error } = await cli.run('work', 'hi');
    expect(error).toContain(cause);
    expect(error).toContain('Unlock the keychain and try again');
    const update = await cli.exec(['import', bundle, '--yes']);
    if (spoil === lock) expect(update.stderr).toContain('Unlock the keychain');
    await cli.json(['gateway', 'add', 'work', '--model', 'm1', '--model', 'm2']);
    await call('profiles.edit', { name: 'work', env: [{ name: 'TOKEN', secret: true }], timeout_seconds: 500 });
    await call('profiles.duplicate', { from: 'work', name: 'copy' });
    await call('profiles.delete', { name: 'copy' });
    await call('trash.restore', { token: await call('gateways.remove', { id: 'work' }) });
    const [{ id }] = await call('topics.read', { topic: 'bundles' });
    await call('trash.restore', await call('bundles.remove', { bundle: id }));

    await mend();
    expect([await keySentFor('work'), await keySentFor('team')]).toEqual(['Bearer work-key', 'Bearer typed-key']);
    expect((await cli.json(['status'])).problems).toEqual([]);
    await restart(); // Which empties the trash.
    expect(await secrets()).toEqual(expect.arrayContaining(before));
    expect(reference()).toBe(referred);
  });

  test('that was locked as keys were deleted loses them at a later start, unless one is in use again', async () => {
    const { home } = pier.app.cli;
    for (const id of ['dropped', 'regretted']) await addGateway(id, `${id}-key`);
    await call('profiles.add', { name: 'own', model: 'work/m1' });
    await call('profiles.edit', { name: 'own', env: [{ name: 'A', value: 'its-key', secret: true }] });
    const backup = readFileSync(home.gatewayFile('regretted'));
    await restart(lock);
    for (const id of ['dropped', 'regretted']) await call('gateways.remove', { id });
    await call('profiles.edit', { name: 'own', env: [] });
    await restart(); // Still locked.

    await restart(async () => {
      writeFileSync(home.gatewayFile('regretted'), backup);
      await mend();
      expect(await secrets()).toEqual(expect.arrayContaining(['dropped-key', 'its-key']));
    });
    await expect.poll(() => existsSync(home.undeletedKeys)).toBe(false);
    expect((await secrets()).filter((secret) => /^(dropped|regretted|its)-/.test(secret))).toEqual(['regretted-key']);
  });

  test('that went away gets the key that was entered meanwhile, once it is back', async () => {
    await keySentFor('work');
    await endKeyring();
    expect((await addGateway('work', 'newer-key')).key).toBe('memory');
    await mend();
    await restart();
    expect(await keySentFor('work')).toBe('Bearer newer-key');
  });

  test('that does not answer holds up neither other work nor a quit', async ({ onTestFinished }) => {
    const { app, machine } = pier;
    for (const id of ['one', 'two']) await addGateway(id, `${id}-key`);
    for (const id of ['one', 'two']) await call('gateways.remove', { id });
    const { pid } = await app.cli.json(['status']);
    machine.keyring.kill('SIGSTOP');
    onTestFinished(() => void machine.keyring.kill('SIGCONT'));
    const saving = addGateway('three', 'three-key').catch(() => {});
    expect(await keySentFor('work')).toBe('Bearer newer-key');
    const asked = Date.now();
    await app.cli.exec(['quit']);
    await until('Pier to end', () => !isRunning(pid));
    await saving;
    expect(Date.now() - asked).toBeLessThan(45_000); // D-Bus would give each of the three calls 25 s.
  });
});
