import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FORMAT } from '../../electron/home/files.ts';
import { DATA_FOLDERS, filesIn } from '../fixtures/data-folders.ts';
import { useDataFolder } from '../fixtures/use-data-folder.ts';
import { erebineZip } from '../support/bundles.ts';
import { editFile } from '../support/files.ts';
import { isLinux, type Machine } from '../support/machine.ts';

const NEWER = FORMAT + 1;
const VERSION = /("format": ?|^format = )\d+/gm;
/** pi's own formats. */
const PIS = /\/sessions\/[^/]+\.jsonl$|auth\.json$/;
/** These stop everything that stands on them, so their turn comes last. */
const FOUNDATIONS = /profile\.toml$|^pier\/gateways\/|schedules\/on-demand\.toml$|^pier\/bundles\/[^/]+$/;

const [today, yesterday] = [0, 1].map((days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10));

describe.runIf(isLinux)('data from a newer Pier', () => {
  const release = readdirSync(DATA_FOLDERS).at(-1);
  let stored: string[];
  const written = new Map<string, string>();

  function makeNewer({ root }: Machine, paths: string[]) {
    for (const path of paths.map((path) => join(root, path))) {
      expect(readFileSync(path, 'utf8'), `${path} has no format`).toMatch(VERSION);
      editFile(path, (text) => text.replace(VERSION, `$1${NEWER}`));
      written.set(path, readFileSync(path, 'utf8'));
    }
  }

  const { pier, call, read } = useDataFolder(release, (machine) => {
    stored = filesIn(machine.root).filter((path) => /^(pier|work)\/.*\.(jsonl?|toml)$/.test(path) && !PIS.test(path));
    // What no Pier keeps past a quit, what depends on the date, and what a start would take for rubbish.
    const record = '{"format": 1, "origin": "/", "commonDir": "/", "branch": "b", "base": "b", "isClaimed": false}\n';
    const extra = [
      'bundles/.undo/cut-off/journal.json',
      'changes/.worktrees/unclaimed.json',
      'changes/kept-elsewhere/1.json',
      'drafts/kept-elsewhere.json',
      `usage/${today}.jsonl`,
      `usage/summaries/${yesterday}.json`,
    ].map((path) => `pier/${path}`);
    rmSync(join(machine.root, 'pier', 'usage'), { recursive: true });
    machine.folder('.', {
      ...Object.fromEntries(extra.map((path) => [path, record])),
      [`pier/usage/${yesterday}.jsonl`]: '\n',
    });
    makeNewer(machine, [...stored.filter((path) => !FOUNDATIONS.test(path) && !path.includes('/usage/')), ...extra]);
  });

  async function expectRefusal(file: RegExp, method: string, input?: object) {
    const words = new RegExp(`${file.source}.* was written by a newer Pier`);
    await expect(call(method, input), method).rejects.toThrow(words);
  }

  test('is named when it is needed, and spares the rest', async () => {
    const { cli } = pier.app;
    const [conversation] = readdirSync(cli.home.changes).filter((name) =>
      existsSync(cli.home.sessionFile('main', name)),
    );
    const turn = Number.parseInt(readdirSync(join(cli.home.changes, conversation))[0], 10);
    const [proposal] = readdirSync(cli.home.proposals);
    const [{ id: bundle }] = await read('bundles');
    const docs = join(pier.machine.root, 'work', 'docs');
    const run = { profile: 'main', prompt: 'go', callerCwd: docs, canApprove: false };

    expect(JSON.stringify((await read('status')).problems)).toMatch(/settings.json was written by a newer Pier/);
    await expectRefusal(/settings/, 'settings.set', { theme: 'light' });
    await expectRefusal(/drafts/, 'drafts.write', { box: conversation, text: 'Other words' });
    await expectRefusal(/sessions/, 'history.rename', { conversation, title: 'Another' });
    await expectRefusal(/changes/, 'changes.setReverted', { conversation, turn, isReverted: true });
    await expectRefusal(/worktrees/, 'worktrees.work', { cwd: join(cli.home.worktrees, 'unclaimed') });
    await expectRefusal(/proposals/, 'proposals.decide', { id: basename(proposal, '.json'), digest: '', apply: false });
    await expectRefusal(/subjects/, 'turns.run', { ...run, conversation: 'harbour' });
    await expectRefusal(/trust/, 'trust.pending', { profile: 'main' });
    await expectRefusal(/verified/, 'guards.verify', { name: 'guarded' });
    await expectRefusal(/deployed/, 'guards.withdraw', { name: 'guarded' });
    await expectRefusal(/daily/, 'schedules.pause', { profile: 'main', name: 'daily', isPaused: false });
    await expectRefusal(/usage/, 'usage.watch', { days: 2 });
    await expectRefusal(/bundles/, 'bundles.remove', { bundle });
    const key = { from: 'variable', text: 'OTHER_KEY' };
    const gateway = { id: 'other', mode: 'add', baseUrl: pier.gateway.url, api: 'openai-completions', models: ['m1'] };
    await expectRefusal(/references/, 'gateways.save', { ...gateway, key });

    const zip = await erebineZip({ gatewayUrl: pier.gateway.url, mcpUrl: `${pier.gateway.url}/mcp` });
    const open = async () => {
      const { id, revision, profile } = await call('bundles.open', { source: { base64: zip.toString('base64') } });
      return { review: id, revision, profile };
    };
    const second = await call('bundles.apply', await open());
    makeNewer(pier.machine, [`pier/profiles/${second.profile}/.bundles/${second.bundle}.json`]);
    await expectRefusal(/bundles/, 'bundles.apply', await open());

    // These would write the recent folders, the ledger, and what is known of installs.
    await call('installs.scan');
    await call('profiles.add', { name: 'plain', model: 'main/m1' });
    await call('quick.choose', { profile: 'plain' });
    await call('quick.start', { prompt: { text: 'go' } });
    expect(await cli.run('plain', 'go')).toMatchObject({ status: 'completed' });

    makeNewer(
      pier.machine,
      stored.filter((path) => FOUNDATIONS.test(path)),
    );
    await expectRefusal(/profile.toml/, 'profiles.edit', { name: 'main', instructions: 'Other rules' });
    await expectRefusal(/profile.toml/, 'turns.run', run);
    await expectRefusal(/main.json/, 'gateways.save', { ...gateway, id: 'main', mode: 'merge' });
    await expectRefusal(/on-demand/, 'schedules.edit', { profile: 'main', name: 'on-demand', prompt: 'Other' });
    await expectRefusal(/bundles/, 'bundles.refresh', { bundle });
  });

  test('is the same byte for byte after all that, and a quit', async () => {
    await pier.app.quit();
    const isChanged = ([path, text]: string[]) => !existsSync(path) || readFileSync(path, 'utf8') !== text;
    expect(written.size).toBeGreaterThan(stored.length);
    expect([...written].filter(isChanged).map(([path]) => path)).toEqual([]);
  });
});
