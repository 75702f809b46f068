import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { seriousFindings } from '../support/axe.ts';
import { book, TOKEN, useBackend } from '../support/backend.ts';
import { latestConversation } from '../support/conversation.ts';
import { editFile } from '../support/files.ts';
import { isLinux } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier({ prepare: async (machine) => void Object.assign(machine.env, { LIBRARY_TOKEN: TOKEN }) });
const manager = useManager(pier);
const backend = useBackend();

beforeAll(async () => {
  await pier.app.cli.addProfile('p', pier.gateway.url, { permissions: 'auto' });
});

test('a profile’s page adds, edits and removes a tool, whose token goes to the keychain', async () => {
  const { app, gateway } = pier;
  const { page, field, click } = manager;
  const file = app.cli.home.profileFile('p');
  appendFileSync(file, '\n[http_tools.unfinished]\ndescription = "Has no URL yet."\n');
  await manager.goTo({ section: 'profiles', id: 'p' });
  await manager.part('HTTP tools');
  await see(page.getByRole('alert')).toContainText('http_tools.unfinished.url');

  await manager.pressOn('Add a tool');
  await manager.type(`read\tAdds a book.\t\t\t${backend.origin}/add\n`);
  const dialog = page.getByRole('dialog');
  await see(dialog.getByRole('alert')).toContainText('Name is taken by one of pi’s own tools.');
  await field('Name').fill('add_book');
  await click('Add header');
  await manager.type(`Authorization\tBearer ${TOKEN}`);
  await field('Parameters').fill('{"type": "object", "properties": {}, "required": ["title"]}');
  await see(dialog).toContainText('required names “title”, which is not among the properties');
  expect(await seriousFindings(page)).toEqual([]);
  await field('Name').focus();
  await see(manager.button('Add tool')).toBeInViewport({ ratio: 1 });
  await field('Parameters').fill('{\n  "type": "object",\n  "properties": { "title": { "type": "string" } }\n}');
  await click('Add tool');

  await page.getByRole('checkbox', { name: 'add_book' }).check();
  await click('Save');
  await see(page.getByText('Gives receipts', { exact: true })).toBeVisible();
  await click('Edit add_book');
  await field('Line in the prompt').fill('Shelve a book');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await see(dialog).toBeHidden();
  expect(await seriousFindings(page)).toEqual([]);
  await click('Remove add_book');
  await see(manager.button('Edit add_book')).toBeHidden();
  await click('Undo');
  await see(manager.button('Edit add_book')).toBeVisible();
  expect(readFileSync(file, 'utf8')).toMatch(/Has no URL yet.*\[http_tools.add_book\].*\n {2}"type": "object"/s);
  expect(readFileSync(file, 'utf8') + (await manager.received())).not.toContain(TOKEN);

  gateway.script = ({ results }) => (results.length ? { text: results[0] } : { calls: [book('add_book')] });
  expect((await app.cli.run('p', 'go')).receipts).toMatchObject([{ text: 'Added dune' }]);
  expect(JSON.stringify(gateway.requests[0].body.messages[0])).toContain('- add_book: Shelve a book');
  editFile(file, (text) =>
    text.replace(`"${backend.origin}/add`, `"${backend.origin.replace('127.0.0.1', 'localhost')}/add`),
  );
  expect((await app.cli.run('p', 'go')).text).toContain(`was saved for ${backend.origin}`);
  expect(backend.requests).toMatchObject([{ headers: { authorization: `Bearer ${TOKEN}` } }]);
});

test('receipts lead, and a proposal is applied once across windows, a fork and a restart', async () => {
  const { gateway, machine } = pier;
  let { app } = pier;
  await app.cli.json(['profile', 'add', 'library', '--model', 'p/m1', '--permissions', 'auto']);
  app.cli.editProfile('library', { receipt_tools: ['add_book'], http_tools: backend.tools() });
  const hidden = Promise.withResolvers<void>();
  const calls = [book('add_book'), ...['a', 'b', 'c'].map((title) => book('propose_removal', title))];
  gateway.script = ({ results }) =>
    hidden.promise.then(() => (results.length ? { text: '**✓ Receipt** All done.' } : { calls }));
  await app.startOn('library');
  await app.send('tidy up');
  await see(app.quick.getByRole('log')).toBeVisible();
  await app.hideQuick();
  hidden.resolve();
  if (isLinux)
    await expect.poll(() => machine.notifications).toMatch(/Proposal waiting: tidy up[\s\S]*body: '✓ Added dune/);
  await app.showQuick();
  await see(app.quick.getByRole('log')).toContainText(/Added dune.*All done/s);
  await see(app.quick.getByRole('region', { name: 'Receipt' })).toHaveCount(1);

  const { id, path } = await latestConversation(app.cli);
  const applyButton = (page: typeof app.quick) => page.getByRole('button', { name: 'Apply', exact: true }).first();
  backend.routes['/apply'] = () => {};
  const arrival = backend.next('/apply');
  await see(applyButton(app.quick)).toBeEnabled();
  await applyButton(app.quick).dblclick();
  const [response] = await arrival;
  await manager.goTo({ section: 'conversations', id });
  await see(manager.page.getByRole('log')).toContainText('Applying…');
  response.end('Removed copy 2 of Dune');
  await see(manager.page.getByRole('region', { name: 'Receipt' })).toHaveCount(2);
  await manager.page.getByRole('button', { name: 'Reject' }).first().click();
  await see(manager.page.getByRole('log')).toContainText('Rejected');
  expect(await seriousFindings(manager.page)).toEqual([]);

  editFile(path, (text) => text.replaceAll('Dune (1965)', 'Emma (1815)'));
  await manager.page.getByRole('button', { name: /^Fork/ }).last().click();
  await see(manager.page.getByRole('heading', { name: 'tidy up (fork)' })).toBeVisible();
  const fork = (await app.cli.json(['list', 'conversations'])).find(({ title }) => title.endsWith('(fork)'));
  const [waiting] = await app.cli.json(['proposals']);
  rmSync(path);
  await app.quit();

  app = pier.app = await App.launch(machine);
  manager.page = await app.openManager();
  await manager.goTo({ section: 'conversations', id: fork.id });
  await see(manager.page.getByRole('region', { name: 'Receipt' })).toHaveCount(2);
  await see(manager.page.getByRole('region', { name: 'Proposal' }).last()).toContainText('Dune (1965), copy 2');
  backend.routes['/apply'] = (_request, answer) => answer.end();
  await manager.pressOn('Apply');
  await see(manager.page.getByRole('region', { name: 'Receipt' })).toHaveCount(3);
  expect(backend.at('/apply').map(({ body }) => body.proposal)).toEqual([expect.any(String), waiting.id]);

  rmSync(app.cli.home.sessionFile('library', fork.id));
  await app.quit();
  expect(existsSync(join(app.cli.home.proposals, `${waiting.id}.json`))).toBe(false);
});
