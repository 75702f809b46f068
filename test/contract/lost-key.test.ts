import { expect, test } from 'vitest';
import { useHeadlessPier } from '../support/headless.ts';

const pier = useHeadlessPier((machine) => {
  machine.env.PIER_KEYCHAIN = 'off';
});

test('a key that was in memory only is reported lost after a restart, until it is entered again', async () => {
  const { cli, gateway } = pier;
  const enterKey = () =>
    cli.json(['gateway', 'add', 'work', '--url', gateway.url, '--model', 'm1', '--key-stdin'], { input: 'its-key' });
  const listed = () => cli.json(['list', 'gateways']);
  await enterKey();
  await cli.exec(['quit']);
  expect(await listed()).toMatchObject([{ key: 'lost', problems: [{ hint: 'Enter the key again.' }] }]);
  await enterKey();
  expect(await listed()).toMatchObject([{ key: 'memory', problems: [] }]);
});
