import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { editJson, filesHolding } from '../support/files.ts';
import { bash, calling, holding } from '../support/gateway.ts';
import { isLinux, until } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { useTrayMenu } from '../support/tray.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

/** Every secret and every word of a conversation has this in it. */
const PLANTED = 'planted';
const KEY = `${PLANTED}-key`;

const pier = useWindowedPier({
  async prepare({ env }, { origin }) {
    env.ALL_PROXY = origin.replace('//', `//me:${PLANTED}-proxy@`);
    env.NO_PROXY = '127.0.0.1';
  },
});
const manager = useManager(pier);
const log = () => readFileSync(join(pier.app.cli.home.logs, 'pier.log'), 'utf8');
const clipboard = () => pier.app.inMain(({ clipboard }) => clipboard.readText());

let lease: string;
beforeAll(async () => {
  const { app, gateway, machine } = pier;
  const { cli } = app;
  await cli.addProfile('work', gateway.url, { key: KEY, permissions: 'auto' });
  cli.editProfile('work', { env: { PLAIN: `${PLANTED}-variable` } });
  writeFileSync(cli.home.instructionsFile('work', 'instructions'), `${PLANTED} instructions`);
  await cli.json(['schedule', 'add', 'work', '--every', '3600', `${PLANTED} schedule`]);

  gateway.script = calling(bash('echo $PIER_LEASE'));
  [lease] = /pier-lease-\w+/.exec((await cli.run('work', `${PLANTED} prompt`)).text);
  gateway.script = ({ prompt }) => ({ error: { status: 401, body: { error: { message: `${KEY} for ${prompt}` } } } });
  await cli.run('work', `${PLANTED} prompt`);
  gateway.script = holding(`${PLANTED} reply`).script;
  const killed = cli.run('work', `${PLANTED} prompt`);
  const { pid } = await until('a turn', async () => (await cli.processes()).find(({ state }) => state === 'working'));
  process.kill(pid, 'SIGKILL');
  await killed;

  await cli.json(['gateway', 'add', 'by-hand', '--url', gateway.url, '--model', 'm1']);
  editJson(cli.home.gatewayFile('by-hand'), { apiKey: `${PLANTED}-literal`, headers: { 'X-Team': `${PLANTED}-team` } });
  machine.folder('pier', {
    'gateways/torn.json': `{ "apiKey": ${PLANTED}-torn }`,
    'gateways/odd.json': JSON.stringify({ baseUrl: `${gateway.url}?k=${PLANTED}`, models: [] }),
    'profiles/torn/profile.toml': `model = "work/m1"\n[env]\nPLAIN = ${PLANTED} torn\n`,
    'profiles/lost/profile.toml': `model = "work/m9"\n`,
    'profiles/moved/profile.toml': `model = "work/m1"\ncwd = "~/moved"\n`,
  });
  for (const profile of ['torn', 'moved']) await cli.run(profile, `${PLANTED} prompt`);
  await cli.exec(['import', `${gateway.origin}/bundle.zip?signed=${PLANTED}`, '--yes']);

  await app.inMain(
    `() => {
      const bug = 'A bug with ${KEY} and ${lease} through ' + process.env.ALL_PROXY + ' in ${join(machine.home, 'work').replaceAll('\\', '\\\\')}';
      void Promise.reject(new Error(bug + '\\n${PLANTED} output'));
      void Promise.try(() => JSON.parse('${PLANTED} prompt'));
    }` as never,
  );
  await until('the bugs in the log', () => log().includes('SyntaxError'));
}, 240_000);

test('the log explains each fault, with no secret and nothing of a conversation', () => {
  expect(log()).toMatch(/INFO Started Pier \d.*Electron \d/);
  expect(log()).toMatch(/A turn of work on work\/m1 in \S+ failed \(key\): .*refused the key\. \[HTTP 401]/);
  expect(log()).toContain('failed (crashed): pi stopped unexpectedly');
  expect(log()).toContain('bundles.open failed');
  expect(log()).toMatch(/turns.run failed .*profile.toml, line 3/);
  expect(log()).toMatch(/turns.run failed .*moved does not exist/);
  expect(log()).toMatch(/ERROR Error: A bug with \[redacted] .*@127\.0\.0\.1.*\n +at /);
  for (const secret of [PLANTED, lease]) expect(filesHolding(pier.app.cli.home.logs, secret)).toEqual([]);
});

test('pier diagnostics outlines everything, and gives nothing away', async () => {
  const { cli, machine } = pier.app;
  appendFileSync(join(cli.home.logs, 'pier.log'), `2026-01-01T00:00:00.000Z Error: ${PLANTED} by an older Pier\n`);
  const { stdout: report } = await cli.exec(['diagnostics']);
  for (const fact of [
    /^Pier \d.*Electron \d.* on \w+/m,
    isLinux ? /^Keychain: available/m : /^Keychain: unavailable/m,
    /^Hotkey: \S+, registered/m,
    /^pi \d\S+: Built in, default/m,
    /^work: http:\S+, openai-completions, 1 model, key \((keychain|memory)\)/m,
    /^by-hand: .*key \(file\), headers \(X-Team\)/m,
    /^work: work\/m1, pi default, permissions auto/m,
    /^lost: .*\n {2}! .*has no model “m9”/m,
    /^torn: unreadable\n {2}! .*profile\.toml/m,
    /^\d+: work, \w+$/m,
    /refused the key/,
    /A bug with .* in ~.work\n +at /,
  ])
    expect(report).toMatch(fact);
  for (const secret of [PLANTED, lease, machine.home]) expect(report).not.toContain(secret);
  expect((await cli.json(['diagnostics'])).report).toContain('## Gateways');
});

test('Settings, the palette and the tray copy it', async () => {
  const copies = async (act: () => Promise<unknown>) => {
    await pier.app.inMain(({ clipboard }) => void clipboard.writeText('before'));
    await act();
    await expect.poll(clipboard).toMatch(/^Hotkey: .*## Log\n.*refused the key/ms);
    expect(await clipboard()).not.toContain(PLANTED);
  };
  const copied = manager.page.getByRole('status').filter({ hasText: 'Copied' });

  await manager.goTo({ section: 'settings' });
  await copies(() => manager.pressOn('Copy diagnostics'));
  await manager.pressOn('What was copied');
  await see(manager.page.getByText('## Gateways')).toBeVisible();
  expect(await seriousFindings(manager.page)).toEqual([]);

  await manager.goTo({ section: 'gateways' });
  await see(copied).toBeHidden();
  await copies(async () => {
    await manager.page.keyboard.press('ControlOrMeta+K');
    await manager.page.getByRole('dialog').getByRole('combobox').fill('diagnostics');
    await manager.page.keyboard.press('Enter');
  });
  await see(copied).toBeInViewport();

  if (!isLinux) return;
  await copies(() => useTrayMenu(pier.machine, 'Up', 'Up', 'Return'));
  await expect.poll(() => pier.machine.notifications).toContain('Diagnostics copied');
});

test.runIf(isLinux)('the log tells of a window that crashed, and of a keychain that went away', async () => {
  const { app, machine, gateway } = pier;
  machine.keyring.kill();
  await until('the keyring to end', () => machine.keyring.exitCode !== null || machine.keyring.signalCode);
  await app.cli.exec(['gateway', 'add', 'late', '--url', gateway.url, '--model', 'm1', '--key-stdin'], { input: KEY });
  await app.inMain(({ webContents }) => void process.kill(webContents.getAllWebContents()[0].getOSProcessId(), 9));
  await expect.poll(log).toMatch(/The keychain cannot be used.*A window’s process ended: killed/s);
  expect((await app.cli.json(['diagnostics'])).report).toContain('Keychain: unavailable');
});
