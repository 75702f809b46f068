import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { useManager } from '../support/manager.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);
const { button, click, field, tab, part, pressOn } = manager;
const text = (words: string | RegExp) => manager.page.getByText(words);
const isAccessible = async () => expect(await seriousFindings(manager.page)).toEqual([]);

let cwd: string;
beforeAll(async () => {
  cwd = await pier.app.cli.addProfile('work', pier.gateway.url);
});

test('the template becomes a narrow agent with a personality, which is verified and deployed', async () => {
  const prompt = pier.app.cli.home.instructionsFile('clerk', 'base_prompt');
  await manager.goTo({ section: 'profiles', id: '+' });
  await field('Name').fill('clerk');
  await manager.page.getByRole('radio', { name: /Guarded/ }).check();
  await field('Folder').fill(cwd);
  await click('Add profile');

  await tab('Instructions');
  await field('Identity').fill('');
  await manager.type('## Tools of the trade');
  await see(field('Identity')).toHaveValue('## Tools of the trade');
  await field('Tools').fill('');
  await field('Standing duties').fill('See node_modules/pi-coding-agent/docs/sdk.md');
  await see(text('This section is empty.')).toBeVisible();
  await see(text(/sdk\.md is in pi’s own docs/)).toBeVisible();
  await isAccessible();
  await click('Discard');
  writeFileSync(prompt, '# By hand\n\nYou file things.\n\n## Tools\n\nRead first.\n');
  await see(field('Personality')).toHaveValue(/By hand/);
  await pressOn('Arrange in sections');
  await see(field('Identity')).toHaveValue('# By hand\n\nYou file things.');
  await click('Save');
  await expect.poll(() => readFileSync(prompt, 'utf8')).toMatch(/^## Identity\n\n# By hand.*## Tools\n\nRead first\./s);

  await tab('Limits');
  await pressOn('Verify');
  await see(text(/Every layer holds · pi 1/)).toBeVisible();
  await isAccessible();
  await part('What will run');
  await pressOn('Deploy');
  await see(text('Deployed, and up to date')).toBeVisible();
  expect(existsSync(join(cwd, '.pi', 'launch.json'))).toBe(true);

  await part('Guard');
  await field('File endings').fill('md');
  await click('Save');
  await see(text(/“md” must be a file ending/)).toBeVisible();
  await field('File endings').fill('.md');
  await field('Roots').fill('/');
  await click('Save');
  await see(text('Saved').last()).toBeVisible();
  await tab('Limits');
  await see(text(/^Stale · /)).toBeVisible();
  await see(text(/launch\.json is stale/)).toBeVisible();
  await part('What will run');
  await see(manager.page.locator('[data-line=added]').first()).toContainText('"/"');
  await isAccessible();
  await click('Deploy');
  await see(text(/launch\.json is stale/)).toBeHidden();
});

test('the table shows every profile, and it and the tabs fit a narrow window', async () => {
  await manager.page.setViewportSize({ width: 820, height: 520 });
  await pressOn('Conformance');
  await pressOn('Verify all');
  await see(text(/^Not guarded · /)).toBeVisible();
  await see(text(/^4 known gaps · /)).toBeVisible();
  await see(manager.page.getByRole('columnheader', { name: 'Sandbox' })).toBeInViewport({ ratio: 1 });
  await isAccessible();

  await button('clerk').click();
  await see(text('It read a link that leads outside.')).toBeVisible();
  for (const each of await manager.page.getByRole('tab').all()) await see(each).toBeInViewport({ ratio: 1 });
  await isAccessible();

  const { conversation } = await pier.app.cli.run('clerk', 'hello');
  await manager.goTo({ section: 'conversations', id: conversation });
  await manager.page.getByRole('main').locator('textarea').fill('!touch made.txt');
  await manager.page.keyboard.press('Enter');
  await see(text(/guarded and has no shell/)).toBeVisible();
  expect(existsSync(join(cwd, 'made.txt'))).toBe(false);
});
