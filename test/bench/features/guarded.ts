import { join } from 'node:path';
import { startWorkspaceServer } from '../../support/mcp.ts';
import { skillFiles } from './skill-files.ts';
import { button, type Case, shown, times, WINDOWS } from './stage.ts';

export const guard: Case = {
  usual: 50,
  unit: 'skills',
  async run(stage, size) {
    const { manager } = stage;
    const cwd = await stage.addProfile({ template: 'guarded' });
    stage.app.cli.editProfile('work', { skills: [join(stage.folder('kit', skillFiles(size * 10)), 'skills')] });
    await stage.time('A guarded prompt', 'CLI', () => stage.pier('run', '--profile', 'work', 'hello'));
    for (const window of WINDOWS) {
      const page = await stage.startIn(window, cwd);
      await stage.time('A guarded prompt', window, () => stage.ask(page, 'hello'));
    }

    await stage.goTo({ section: 'profiles', id: 'work' });
    await manager.getByRole('tab', { name: 'Limits' }).click();
    await stage.time('Verify', 'manager', async () => {
      await button(manager, 'Verify').click();
      await shown(manager, 'Every layer holds');
    });
    await stage.time('Verify', 'CLI', () => stage.pier('probe', 'work'));
  },
};

export const bridge: Case = {
  usual: 50,
  unit: 'tools',
  async run(stage, size) {
    const key = 'bridge-key-0123456789';
    const server = await startWorkspaceServer(key);
    const inputSchema = { type: 'object', properties: { berth: { type: 'string' }, hour: { type: 'number' } } };
    server.tools = times(size, (n) => ({ name: `tide_${n}`, description: `The tide at berth ${n}`, inputSchema }));
    server.pageSize = 100;
    try {
      await stage.addProfile();
      const headers = { Authorization: `Bearer ${key}` };
      stage.app.cli.editProfile('work', { mcp: { tides: { url: server.url, bridge: true, headers } } });
      await stage.time('A first prompt with bridged tools', 'CLI', () => stage.pier('run', '--profile', 'work', 'hi'));
      if (stage.gateway.requests.at(-1).body.tools.length < size)
        throw new Error('The model was not offered the tools.');
    } finally {
      server.close();
    }
  },
};
