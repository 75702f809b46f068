import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importPlace } from '../../../shared/import-offer.ts';
import { zipOf } from '../../support/bundles.ts';
import { addRequests } from '../../support/ledger.ts';
import { listing, manyModels } from '../../support/listings.ts';
import { until } from '../../support/machine.ts';
import { skillFiles } from './skill-files.ts';
import { button, type Case, type Stage, shown, times } from './stage.ts';

const YEAR_MS = 364 * 86_400_000;

async function writeBundle(stage: Stage, name: string, size: number) {
  const models = times(size / 10, (n) => ({ id: `model-${n}`, name: `Model ${n}`, contextWindow: 32_768 }));
  const provider = { api: 'openai-completions', apiKey: 'key-0123456789' };
  const servers = times(size / 50, (n) => [`server-${n}`, { url: `${stage.gateway.origin}/mcp/${n}`, enabled: false }]);
  // Ten gateways, since pi's own start is slow on one with thousands of models. The case `discovery` shows that.
  const providers = times(10, (n) => [
    `${name}-${n}`,
    { ...provider, baseUrl: `${stage.gateway.origin}/${name}-${n}/v1`, models },
  ]);
  const files = {
    'models.json': { providers: Object.fromEntries(providers) },
    'mcp.json': { mcpServers: Object.fromEntries(servers) },
    ...skillFiles(size),
  };
  const path = join(stage.folder('downloads'), `${name}.zip`);
  writeFileSync(path, await zipOf(files));
  return path;
}

/** The larger bundle is near the limits on files, models and MCP servers at once. The quick prompt only hands one over. */
export const imports: Case = {
  usual: 450,
  unit: 'files and models',
  async run(stage, size) {
    const { manager } = stage;
    await stage.addProfile();
    stage.app.cli.editProfile('work', { gateways: ['work'] });
    const [first, second] = [await writeBundle(stage, 'first', size), await writeBundle(stage, 'second', size)];
    await stage.time('Import', 'manager', async () => {
      await stage.goTo(importPlace({ path: first }));
      await shown(manager, `${size / 10} models`);
      await button(manager, 'Import').click();
      await shown(manager, 'Start a conversation');
    });
    await stage.time('Import', 'CLI', () => stage.pier('import', second, '--name', 'second', '--yes'));
    await stage.time('Undo an import', 'CLI', () => stage.pier('import', '--undo'));

    stage.folder('project');
    await stage.app.inMain(({ dialog }) => {
      dialog.showOpenDialog = async () => ({ filePaths: [`${process.env.PIER_HOME}/../project`] });
    });
    const [{ id }] = await stage.client.read('bundles');
    await stage.goTo({ section: 'bundles', id });
    await button(manager, 'Install into a project…').click();
    await stage.time('Install a bundle into a project', 'manager', async () => {
      await button(manager, 'Choose a project…').click();
      await shown(manager, '.pi/mcp.json');
      await manager.locator('dialog button').last().click();
      await shown(manager, 'Installed.');
    });
  },
};

export const exportProfile: Case = {
  usual: 190,
  unit: 'files',
  async run(stage, size) {
    const { manager } = stage;
    await stage.addProfile();
    stage.app.cli.editProfile('work', { skills: [join(stage.folder('kit', skillFiles(size)), 'skills')] });
    await stage.answerSaveDialogs();
    await stage.goTo({ section: 'profiles', id: 'work' });
    await stage.time('Export a profile', 'manager', async () => {
      await button(manager, 'Export profile').click();
      await button(manager, 'Save…').click();
      await shown(manager, 'Saved /');
    });
    const out = join(stage.folder('out'), 'work.zip');
    await stage.time('Export a profile', 'CLI', () => stage.pier('export', 'work', '--as', 'bundle', '--out', out));
  },
};

export const discovery: Case = {
  usual: 500,
  unit: 'models',
  async run(stage, size) {
    const { manager, gateway } = stage;
    gateway.script = listing(manyModels(size));
    await stage.addProfile();
    stage.app.cli.editProfile('work', { gateways: ['work'] }); // Its spare would otherwise start anew at each save.
    await stage.goTo({ section: 'gateways', id: '+' });
    await manager.getByLabel('URL', { exact: true }).fill(gateway.url);
    await stage.time('Discover and add a gateway', 'manager', async () => {
      await manager.keyboard.press('Enter');
      await shown(manager, `Found ${size.toLocaleString('en')} models`);
      await manager.keyboard.press('Enter');
      await manager.waitForFunction(() => document.querySelector('[role=grid]'));
    });
    await stage.time('Discover and add a gateway', 'CLI', () =>
      stage.pier('gateway', 'add', 'many', '--url', gateway.url),
    );

    await stage.goTo({ section: 'gateways', id: 'many' });
    await manager.getByRole('heading', { name: 'many' }).waitFor();
    await stage.time('Search the models', 'manager', async () => {
      await manager.locator('[type=search]').last().fill('model-377');
      await shown(manager, 'Model 377');
    });
    await manager.locator('[aria-rowindex="2"]').click();
    const name = manager.locator('dialog [aria-label=Name]');
    await name.fill('Renamed');
    await stage.time('Save a model', 'manager', async () => {
      await name.press('Enter');
      await manager.waitForFunction(() =>
        document.querySelector('[aria-rowindex="2"]').textContent.includes('Renamed'),
      );
    });

    await stage.client.call('profiles.add', { name: 'many', model: 'many/lab-0/model-0' });
    stage.app.cli.editProfile('many', { gateways: ['many'] });
    await stage.time('A cold prompt through that gateway', 'CLI', () =>
      stage.pier('run', '--profile', 'many', 'hello'),
    );
  },
};

export const usage: Case = {
  usual: 50_000,
  unit: 'requests',
  async run(stage, size) {
    const start = Date.now() - YEAR_MS;
    addRequests(
      stage.home.usage,
      times(size, (index) => ({
        at: Math.round(start + (index / size) * YEAR_MS),
        profile: `profile-${index % 7}`,
        model: `gateway-${index % 4}/model-${index % 5}`,
        firstTokenMs: 200 + ((index * 7919) % 9000),
        streamingMs: 2000,
      })),
    );
    const showYear = async () => {
      await button(stage.manager, 'Usage').click();
      await button(stage.manager, '365 days').click();
      await shown(stage.manager, `Tokens in ${size.toLocaleString('en')} requests`);
    };
    await stage.time('A year of usage, never read before', 'manager', showYear);
    await until('the summaries', () => readdirSync(join(stage.home.usage, 'summaries')).length >= 364);
    await stage.restart();
    await stage.time('A year of usage, after a restart', 'manager', showYear);
  },
};

export const schedules: Case = {
  usual: 20,
  unit: 'schedules',
  async run(stage, size) {
    const cwd = await stage.addProfile();
    const fields = { profile: 'work', prompt: 'Wake.', cron: '0 9 29 2 *', time_zone: 'Europe/Berlin' };
    for (let n = 0; n < size; n++) await stage.client.call('schedules.add', fields);
    const page = await stage.startIn('quick prompt', cwd);
    await stage.time('A prompt beside schedules', 'quick prompt', () => stage.ask(page, 'hello'));
    await stage.time('List the schedules', 'CLI', () => stage.pier('list', 'schedules'));
  },
};
