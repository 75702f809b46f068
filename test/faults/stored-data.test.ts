import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LedgerFiles } from '../../electron/usage/ledger-files.ts';
import { DATA_FOLDERS, filesIn, KEY } from '../fixtures/data-folders.ts';
import { useDataFolder } from '../fixtures/use-data-folder.ts';
import { bash, calling } from '../support/gateway.ts';
import { isLinux } from '../support/machine.ts';

describe.runIf(isLinux).each(readdirSync(DATA_FOLDERS))('what Pier %s stored', (release) => {
  const { pier, call, read } = useDataFolder(release);
  const by = (key: string, list: object[]) => Object.fromEntries(list.map((item) => [item[key], item]));

  test('holds no key, and no path but the stand-ins', () => {
    const folder = join(DATA_FOLDERS, release);
    const leak = new RegExp(`${KEY}|/(tmp|home|root|Users)/|127\\.0\\.0\\.1`);
    expect(filesIn(folder).filter((path) => leak.test(readFileSync(join(folder, path), 'latin1')))).toEqual([]);
  });

  test('opens: settings, gateways, profiles, trust, bundles and schedules', async () => {
    const [status, gateways, profiles, schedules] = await Promise.all(
      ['status', 'gateways', 'profiles', 'schedules'].map(read),
    );
    expect([status, ...gateways, ...profiles, ...schedules].flatMap(({ problems }) => problems)).toEqual([]);
    expect(await read('settings')).toMatchObject({ theme: 'dark', hotkey: 'Control+Alt+P', profile: 'main' });
    expect(by('id', gateways)).toMatchObject({
      main: { key: 'keychain', models: [{ id: 'm1' }] },
      'by-variable': { key: 'variable', headers: [{ name: 'X-Team', secret: true }], models: [{ price: [1, 2] }] },
      erebine: { key: 'keychain', models: [{ id: 'deep' }, { id: 'quick' }] },
    });
    expect(by('name', profiles)).toMatchObject({
      main: { fallback_models: ['by-variable/m2'], budget: { daily_tokens: 1_000_000 }, timeout_seconds: 600 },
      guarded: { guard: { roots: ['.'] } },
      boxed: { sandbox: { hosts: ['example.com'] } },
      remote: { ssh: { host: 'example.invalid' } },
      chat: { history: false, tools: [] },
      library: { http_tools: [{ name: 'propose_removal' }], mcp: [{ name: 'local', command: 'true' }] },
      imported: { model: 'erebine/deep', mcp: [{ bridge: true }] },
    });
    expect((await read('trusted')).map(({ kind }) => kind).sort()).toEqual(['command', 'project']);
    expect(await call('trust.pending', { profile: 'main' })).toEqual([]);
    expect(await read('installs')).toContainEqual(expect.objectContaining({ version: '1.0.3', origin: 'added' }));
    expect(await read('bundles')).toMatchObject([{ profiles: ['imported'], gateways: ['erebine'] }]);
    expect(by('name', schedules)).toMatchObject({
      daily: { isPaused: true, fields: { cron: '0 9 * * *' }, lastRun: { status: 'completed' } },
      'on-demand': { isPaused: false },
    });
    expect(by('profile', await call('guards.conformance')).guarded.verification).toMatchObject({ ok: true });
    expect(await call('guards.withdraw', { name: 'guarded' })).toBeUndefined();
  });

  test('opens: conversations, drafts, changes, worktrees, proposals and the ledger', async () => {
    const { home } = pier.app.cli;
    const conversations = await call('history.list');
    expect(conversations).toHaveLength(4);
    const { 'The harbour': harbour, 'In a worktree.': apart } = by('title', conversations);
    const conversation = harbour.id;
    expect(harbour.isPinned).toBe(true);
    expect(await call('history.search', { query: 'Remember the harbour' })).toMatchObject([{ id: conversation }]);
    expect(await call('drafts.read', { box: conversation })).toMatchObject({
      text: 'And the lighthouse?',
      files: [{ text: 'rope' }],
    });
    expect(await pier.app.prompt.inputValue()).toBe('Half a thought');
    expect((await read('quick')).last).toBe(apart.id);
    expect(await call('worktrees.find', { cwd: apart.cwd })).toMatchObject({ origin: harbour.cwd });

    const [record] = readdirSync(join(home.changes, conversation)).filter((name) => name.endsWith('.json'));
    await call('changes.setReverted', { conversation, turn: Number.parseInt(record, 10), isReverted: true });
    expect(readFileSync(join(harbour.cwd, 'notes.txt'), 'utf8')).toBe('old\n');

    const [{ id, digest }] = await call('proposals.list');
    expect(await call('proposals.decide', { id, digest, apply: true })).toMatchObject({ state: 'applied' });

    // Usage looks back a year at most, and this has to pass for longer.
    const [day] = readdirSync(home.usage).sort();
    const days = await new LedgerFiles(home.usage).daysAround(Date.parse(day.slice(0, 10)));
    expect(JSON.stringify(days)).toContain('library');
  });

  test('runs, with its keys, instructions, rules, subjects and chosen permissions', async () => {
    const { app, gateway } = pier;
    gateway.script = calling(bash('uname -s'));
    expect((await app.cli.run('main', 'go')).text).toContain('Linux');
    gateway.script = calling(bash('id'));
    expect((await app.cli.run('main', 'go', '--conversation', 'harbour')).text).toContain('may only read');
    const { headers, body } = gateway.requests.at(-1);
    expect(headers.authorization).toBe(`Bearer ${KEY}`);
    expect(JSON.stringify(body)).toMatch(/Answer in one line.*Remember the harbour/);

    await app.cli.run('chat', 'go');
    expect(gateway.requests.at(-1).headers).toMatchObject({ 'x-api-key': KEY, 'x-team': KEY });
    const [{ id: bundle }] = await read('bundles');
    expect(await call('bundles.remove', { bundle })).toMatchObject({ profiles: [{ name: 'imported' }] });
  });
});
