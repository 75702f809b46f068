import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { InputOf, MethodName, ResultOf } from '../../shared/contract.ts';
import { erebineZip } from '../support/bundles.ts';
import { isLinux } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { startWorkspaceServer } from '../support/mcp.ts';
import { useWindowedPier } from '../support/windowed.ts';

describe.runIf(isLinux)('a bundle’s record', () => {
  const pier = useWindowedPier();
  const manager = useManager(pier);
  let lastId = 1_000_000;

  /** These methods are open to windows only. */
  async function call<M extends MethodName>(method: M, input: InputOf<M>): Promise<ResultOf<M>> {
    const answer = await manager.page.evaluate(
      (message) =>
        new Promise<{ value?: never; problem?: object }>((resolve) => {
          window.pier.listen((reply) => reply.id === message.id && resolve(reply));
          window.pier.send(message);
        }),
      { id: ++lastId, method, input },
    );
    expect(answer.problem).toBeUndefined();
    return answer.value;
  }

  test('follows its profiles, and Remove takes away only what it brought', async () => {
    const { machine, gateway } = pier;
    const { cli } = pier.app;
    const key = 'ere_removed_key_0123456789';
    const newKey = 'ere_rotated_key_0123456789';
    const workspace = await startWorkspaceServer(newKey);
    onTestFinished(workspace.close);
    const path = join(machine.folder('downloads'), 'bundle.zip');
    writeFileSync(path, await erebineZip({ gatewayUrl: gateway.url, mcpUrl: workspace.url, key }));
    await cli.addProfile('mine', gateway.url);
    writeFileSync(cli.home.instructionsFile('mine', 'instructions'), 'Mine.\n');
    const own = () =>
      [cli.home.profileFile('mine'), cli.home.instructionsFile('mine', 'instructions')].map((file) =>
        readFileSync(file, 'utf8').trim(),
      );
    const before = own();
    await cli.json(['import', path, '--yes']);
    await cli.json(['import', path, '--yes', '--name', 'mine']);

    await call('profiles.rename', { from: 'erebine', name: 'work' });
    const { token: deletion } = await call('profiles.delete', { name: 'work' });
    expect(await cli.json(['list', 'bundles'])).toMatchObject([{ profiles: ['mine'], gateways: ['erebine'] }]);
    await call('trash.restore', { token: deletion });

    const { token, ...removal } = await call('bundles.remove', { bundle: 'erebine' });
    expect(removal).toEqual({
      profiles: [{ name: 'work', conversations: 0 }],
      trimmed: ['mine'],
      gateways: ['erebine'],
      notes: [],
    });
    expect(own()).toEqual(before);
    expect(await cli.json(['list', 'bundles'])).toEqual([]);

    await call('trash.restore', { token });
    expect(await cli.json(['list', 'bundles'])).toMatchObject([{ profiles: ['mine', 'work'] }]);
    expect(await cli.run('mine', 'Hello')).toMatchObject({ status: 'completed' });
    expect(gateway.requests.at(-1).headers.authorization).toBe(`Bearer ${key}`);

    // A duplicate gets the next key, and Remove leaves it whole.
    await call('profiles.duplicate', { from: 'work', name: 'copy' });
    writeFileSync(path, await erebineZip({ gatewayUrl: gateway.url, mcpUrl: workspace.url, key: newKey }));
    await cli.json(['import', path, '--yes']);
    expect(await call('bridges.reconnect', { profile: 'copy' })).toMatchObject([{ state: 'connected' }]);
    const copy = readFileSync(cli.home.profileFile('copy'), 'utf8');
    const second = await call('bundles.remove', { bundle: 'erebine' });
    expect(second).toMatchObject({ profiles: [{ name: 'work' }], trimmed: ['mine'], gateways: [] });
    expect(readFileSync(cli.home.profileFile('copy'), 'utf8')).toBe(copy);
    await call('trash.restore', { token: second.token });
    await call('profiles.delete', { name: 'copy' });

    await call('bundles.remove', { bundle: 'erebine' });
    await cli.exec(['quit']);
    const { stdout } = await machine.run('secret-tool', 'search', '--all', 'service', `Pier ${cli.home.id}`);
    expect(stdout.match(/^secret = .*/gm)).toEqual(['secret = test-key-0123456789']);
  });
});
