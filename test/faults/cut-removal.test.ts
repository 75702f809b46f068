import { readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { writeFiles } from '../support/bundles.ts';
import { isLinux } from '../support/machine.ts';
import { useWindowedPier } from '../support/windowed.ts';
import { callAsWindow } from './as-window.ts';

const pier = useWindowedPier();

test.runIf(isLinux)(
  'a bundle whose removal is killed at its last step comes back, with its key and its past',
  async () => {
    const { machine, gateway } = pier;
    const { cli } = pier.app;
    const importWith = (...ids: string[]) => {
      const models = ids.map((id) => ({ id }));
      const team = { baseUrl: gateway.url, api: 'openai-completions', apiKey: 'team-key-0123456789', models };
      return cli.json([
        'import',
        writeFiles(machine.folder('team'), { 'models.json': { providers: { team } } }),
        '--yes',
      ]);
    };
    await importWith('m1');
    const { bundle, profile } = await importWith('m1', 'm2'); // An update retires the key, unless it is still in use.
    const { conversation } = await cli.run(profile, 'hi');
    const journals = join(cli.home.bundles, '.undo');
    const earlier = readdirSync(journals);

    await callAsWindow(pier.app.quick, 'bundles.remove', { bundle });
    const { pid } = await cli.json(['status']);
    await Promise.all([pier.app.closed(), process.kill(pid, 'SIGKILL')]);
    const removal = readdirSync(journals).find((name) => !earlier.includes(name));
    rmSync(join(journals, removal, 'done'));
    renameSync(join(journals, removal), join(journals, 'z')); // So that the update is met first.

    pier.app = await App.launch(machine);
    await expect.poll(() => readdirSync(journals)).toEqual([]);
    expect(await callAsWindow(pier.app.quick, 'topics.read', { topic: 'bundles' })).toMatchObject([
      { id: bundle, profiles: [profile], gateways: ['team'] },
    ]);
    expect(await cli.run(profile, 'again', '--conversation', conversation)).toMatchObject({ status: 'completed' });
    expect(gateway.requests.at(-1).headers.authorization).toBe('Bearer team-key-0123456789');
  },
);
