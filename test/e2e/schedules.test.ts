import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { book, TOKEN, useBackend } from '../support/backend.ts';
import { editFile, editJson } from '../support/files.ts';
import { calling, holding, write } from '../support/gateway.ts';
import { isLinux } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { useTrayMenu } from '../support/tray.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier({ prepare: async (machine) => void Object.assign(machine.env, { LIBRARY_TOKEN: TOKEN }) });
const backend = useBackend();
const manager = useManager(pier);

const listed = () => pier.app.cli.json(['list', 'schedules']);
const latestRun = () => manager.page.getByRole('list', { name: 'Runs' }).getByRole('listitem').first();

test('a schedule is added and edited by keyboard, and shown in words with its next runs', async () => {
  const { app, gateway } = pier;
  const { page, field } = manager;
  await app.cli.addProfile('p', gateway.url);
  await manager.goTo({ section: 'schedules' });
  await manager.pressOn('Add a schedule');
  await manager.tabTo('textbox', 'Name');
  await manager.type('digest\tSum up {{today}}.\t');
  await page.keyboard.press('ArrowDown');
  await manager.type('\t0 0 30 2 *');
  await see(page.getByText('The expression names a date that never comes.')).toBeVisible();
  await field('Cron expression').fill('0 9 1 1 *');
  await manager.type('\tAsia/Tokyo');
  await see(page.getByText('At 09:00, on day 1 of the month, only in January (Asia/Tokyo)')).toBeVisible();
  await manager.pressOn('Add schedule');
  await see(page.getByRole('alert')).toContainText('Pier has no value for {{today}}');
  expect(await seriousFindings(page)).toEqual([]);
  await field('Prompt').fill('Sum up {{date}}.');
  await manager.pressOn('Add schedule');
  await see(page.getByText('It has not run yet.')).toBeVisible();

  const [{ path }] = await listed();
  editFile(path, (text) => `${text}# Mine.\n`);
  await manager.tab('Settings');
  await field('When').selectOption('interval');
  await field('Every').fill('12');
  await field('Dollars a day').fill('');
  await page.getByText('Advanced').press('Enter');
  await field('Seconds for an approval').fill('600');
  expect(await seriousFindings(page)).toEqual([]);
  await manager.pressOn('Save');
  await see(page.getByRole('button', { name: /digest · p/ })).toContainText('Every 12 hours');
  expect(readFileSync(path, 'utf8')).toMatch(
    /^(?!.*cron)(?=.*# Mine)(?=.*daily_cost = 0)(?=.*approval_seconds = 600)/s,
  );
});

test.runIf(isLinux)('a run is woken from the tray, asks like any turn, and only trouble notifies', async () => {
  const { app, gateway, machine } = pier;
  const { page } = manager;
  await manager.tab('Runs');
  gateway.script = calling(write('digest.md'));
  await useTrayMenu(machine, 'Down', 'Down', 'Down', 'Right', 'Right', 'Return');
  await see(latestRun()).toContainText('Needs your approval');
  await expect.poll(() => machine.notifications).toContain('Approval needed: Sum up');
  await manager.pressOn('Answer');
  await page
    .getByRole('button', { name: /^Allow/ })
    .first()
    .click();
  await manager.goTo({ section: 'schedules' });
  await see(latestRun()).toContainText('Completed');
  expect(existsSync(join(machine.folder('work/p'), 'digest.md'))).toBe(true);

  // As if the machine had slept past the time.
  gateway.script = () => ({ error: { status: 400 } });
  const state = join(app.cli.home.profileFolder('p'), '.schedules', 'digest.json');
  editJson(state, { due: { at: Date.now() - 3_600_000, plannedAt: 0, timing: '43200' } });
  await app.inMain(({ powerMonitor }) => powerMonitor.emit('resume'));
  await see(latestRun()).toContainText(/Failed.*catching up/);
  for (let again = 0; again < 2; again++) await app.cli.exec(['wake', 'p', '--wait']);
  await see(page.getByText('Pier paused this schedule, because 3 runs in a row failed.')).toBeVisible();
  await expect.poll(() => machine.notifications).toContain('Schedule paused: p · digest');
  expect(machine.notifications).toContain('Failed: p · digest');
  expect(machine.notifications).not.toMatch(/(Done|Failed): Sum up/);
  expect(await seriousFindings(page)).toEqual([]);
  await manager.pressOn('Resume');
  await see(manager.button('Pause')).toBeVisible();
});

test('a run shows its receipts, and its proposal waits there', async () => {
  const { app, gateway, machine } = pier;
  app.cli.editProfile('p', { permissions: 'auto', receipt_tools: ['add_book'], http_tools: backend.tools() });
  gateway.script = ({ results }) =>
    results.length ? { text: 'Tidied.' } : { calls: [book('add_book'), book('propose_removal')] };
  await manager.goTo({ section: 'schedules' });
  await manager.tab('Runs');
  await manager.click('Wake now');
  await see(latestRun()).toContainText(/Completed.*Added dune.*Dune \(1965\), copy 2.*Tidied/s);
  if (isLinux) await expect.poll(() => machine.notifications).toContain('Proposal waiting: p · digest');
  expect(await seriousFindings(manager.page)).toEqual([]);
  await manager.click('Apply');
  await see(latestRun()).toContainText('Removed copy 2 of Dune');
  expect(backend.at('/apply')).toHaveLength(1);
});

test('it follows its profile’s rename and deletion, and a duplicate’s is paused', async () => {
  const standing = async () => (await listed()).map(({ id, isPaused, lastRun }) => [id, isPaused, lastRun?.number]);
  const [[, , runs]] = await standing();
  await manager.goTo({ section: 'schedules' });
  await manager.click('Delete schedule');
  await see(manager.page.getByText('No schedules yet')).toBeVisible();
  await manager.click('Undo');
  await see(manager.button('Pause')).toBeVisible();

  await manager.goTo({ section: 'profiles', id: 'p' });
  for (const [action, name] of [
    ['Rename', 'q'],
    ['Duplicate', 'r'],
  ]) {
    await manager.click(`${action} profile`);
    await manager.field('Name').fill(name);
    await manager.click(action);
    await see(manager.page.getByRole('heading', { name, exact: true })).toBeVisible();
  }
  const both = [
    ['q/digest', false, runs],
    ['r/digest', true, undefined],
  ];
  expect(await standing()).toEqual(both);
  await manager.goTo({ section: 'profiles', id: 'q' });
  await see(manager.page.getByRole('heading', { name: 'q', exact: true })).toBeVisible();
  await manager.click('Delete profile');
  await expect.poll(standing).toEqual(both.slice(1));
  await manager.click('Undo');
  await expect.poll(standing).toEqual(both);
});

test('a run has no more permissions than its profile, and one near the profile’s limit notifies', async () => {
  const { app, gateway, machine } = pier;
  const cwd = await app.cli.addProfile('careful', gateway.url, { permissions: 'deny' });
  await app.cli.json(['schedule', 'add', 'careful', '--every', '86400', 'Go.']);
  const wake = async () => (await app.cli.json(['wake', 'careful', '--wait']))[0].run;
  await manager.goTo({ section: 'conversations', id: (await wake()).conversation });
  await see(manager.page.getByText('You said: Go.')).toBeVisible();
  await manager.click('Permissions: Deny');
  await manager.page.getByRole('option', { name: /^Auto/ }).click();
  await see(manager.button('Permissions: Auto')).toBeVisible();
  gateway.script = calling(write('unasked.md'));
  const { tokens } = await wake();
  expect(existsSync(join(cwd, 'unasked.md'))).toBe(false);

  app.cli.editProfile('careful', { budget: { daily_tokens: tokens + 103 } });
  gateway.script = () => ({ text: 'word '.repeat(90) });
  await wake();
  if (isLinux) await expect.poll(() => machine.notifications).toContain('Near a limit: careful · heartbeat');
});

test('a bundle is not removed under its schedule’s run, and then takes the schedule along', async () => {
  const { app, gateway, machine } = pier;
  await app.cli.addProfile('host', gateway.url);
  const file = join(machine.root, 'agent.json');
  const adapterConfig = { model: 'host/m1', promptTemplate: 'Work.' };
  const runtimeConfig = { heartbeat: { enabled: true, intervalSec: 86_400 } };
  writeFileSync(file, JSON.stringify({ name: 'lead', adapterType: 'pi_local', adapterConfig, runtimeConfig }));
  await app.cli.json(['import', file, '--yes']);
  await app.cli.json(['schedule', 'resume', 'lead']);
  const standing = async () => (await listed()).filter(({ profile }) => profile === 'lead');
  const { script, release } = holding();
  gateway.script = script;
  const [ended] = [app.cli.json(['wake', 'lead', '--wait']), await gateway.nextRequest()];
  await manager.goTo({ section: 'bundles' });
  await manager.click('Remove bundle');
  await manager.click('Remove');
  await see(manager.page.getByText('The profile “lead” is in use.')).toBeVisible();
  release();
  await ended;
  await manager.click('Remove');
  await expect.poll(standing).toEqual([]);
  await manager.click('Undo');
  await expect.poll(standing).toMatchObject([{ isPaused: false, lastRun: { status: 'completed' } }]);
});
