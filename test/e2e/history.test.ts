import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { filesHolding } from '../support/files.ts';
import { until } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { BUILT_IN_PI, OLD_PIS, piPath } from '../support/pis.ts';
import { Session } from '../support/sessions.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);
let cwd: string;
beforeAll(async () => {
  cwd = await pier.app.cli.addProfile('work', pier.gateway.url);
});

const file = (id: string, profile = 'work') => pier.app.cli.home.sessionFile(profile, id);
const rows = () => manager.page.locator('[data-row]');
const log = () => manager.page.getByRole('log');
const box = () => manager.page.getByRole('textbox', { name: 'Prompt' });
const title = (name: string) => manager.page.getByRole('heading', { level: 2, name, exact: true });
const press = (key: string) => manager.page.keyboard.press(key);
const open = (id: string, action?) => manager.goTo({ section: 'conversations', id, action });

async function choose(item: string) {
  await manager.click('Conversation actions');
  await manager.page.getByRole('menuitem', { name: item, exact: true }).click();
}

async function goOnFrom(text: string, button: string) {
  await manager.page.getByRole('option', { name: text }).click();
  await manager.click(button);
  await manager.page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** What the model is sent for a follow-up, as `role: text`. */
async function followUp(prompt: string) {
  await box().fill(prompt);
  await box().press('Enter');
  await see(log()).toContainText(`You said: ${prompt}`);
  await until('the turn to end', async () => (await pier.app.cli.json(['status'])).runningTurns === 0);
  const { messages } = pier.gateway.requests.at(-1).body;
  const textOf = ({ content, tool_calls }) => (tool_calls ? 'calls' : (content[0].text ?? content));
  return messages.slice(1).map((message) => `${message.role}: ${textOf(message)}`);
}

test('a conversation is found, renamed, pinned, deleted and brought back by keyboard', async () => {
  new Session(cwd)
    .turn('Why is the build slow?', 'The bundler reads every file twice, because the <b>caché</b> is off by default.')
    .write(file('build'));
  utimesSync(file('build'), 1e9, 1e9);
  for (let number = 0; number < 205; number++) new Session(cwd).turn(`Chore ${number}`, 'ok').write(file(`n${number}`));
  await pier.app.cli.json(['list', 'conversations']);
  await see(rows()).toHaveCount(200);
  await manager.click('Show more');
  await see(rows()).toHaveCount(206);
  await see(manager.button('Show more')).toBeHidden();
  await manager.page.reload();

  await manager.goTo({ section: 'conversations', action: 'search' });
  await see(manager.field('Search conversations')).toBeFocused();
  await manager.type('CACHE bundler');
  await see(rows().locator('mark')).toHaveText(['bundler', 'caché']);
  await see(rows()).toContainText('<b>caché</b>');
  await press('ArrowDown');
  await see(log()).toContainText('reads every file twice');

  await manager.pressOn('Conversation actions');
  await see(manager.page.getByRole('menuitem', { name: 'Rename…' })).toBeFocused();
  expect(await seriousFindings(manager.page)).toEqual([]);
  await press('Enter');
  await see(manager.field('Title')).toBeFocused();
  await manager.type('Slow builds');
  await press('Enter');
  await see(title('Slow builds')).toBeVisible();
  await manager.pressOn('Conversation actions');
  await see(manager.page.getByRole('menuitem', { name: 'Rename…' })).toBeFocused();
  await press('ArrowDown');
  await press('Enter');
  await press('ControlOrMeta+f');
  await press('Escape');
  await see(rows()).toHaveCount(201);
  await see(rows().first()).toHaveAccessibleName(/^Slow builds Pinned/);

  await choose('Delete');
  await see(manager.button('Undo')).toBeFocused();
  await see(rows().first()).toContainText('Chore');
  const { home } = pier.app.cli;
  expect(readdirSync(home.sessions('work')).filter((name) => name.startsWith('build'))).toEqual([]);
  expect(filesHolding(home.searchIndex, 'bundler')).toEqual([]);
  await press('Enter');
  await see(rows().first()).toHaveAccessibleName(/^Slow builds Pinned/);
  await see(log()).toContainText('reads every file twice');
});

test.for([BUILT_IN_PI, ...OLD_PIS])('pi %s goes on from another branch, and from a fork', async (version) => {
  const { cli } = pier.app;
  const id = `tree-${version}`;
  await cli.json(['profile', 'add', id, '--model', 'work/m1', '--cwd', cwd]);
  cli.editProfile(id, { pi: piPath(version) });
  const session = new Session(cwd).turn('Plan a trip', 'Where to?');
  const split = session.leaf;
  session.prompt('North').tool('read', { path: 'map' }, 'fjords').reply('Pack a coat');
  session.leaf = split;
  session.prompt('East').tool('read', { path: 'lost' });
  session.leaf = split;
  session.turn('South', 'Pack a hat').line('{"torn').write(file(id, id));
  const start = ['user: Plan a trip', 'assistant: Where to?'];

  await open(id);
  await see(log()).toContainText('Pack a hat');
  expect(await followUp('one')).toEqual([...start, 'user: South', 'assistant: Pack a hat', 'user: one']);
  const before = readFileSync(file(id, id), 'utf8');

  await open(id, 'tree');
  await see(manager.page.getByRole('option', { selected: true })).toHaveText(/You said: one.*Current/);
  await see(manager.page.getByRole('listbox')).toBeFocused();
  if (version === BUILT_IN_PI) expect(await seriousFindings(manager.page)).toEqual([]);
  for (const key of ['Home', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter']) await press(key);
  await see(log()).toContainText('Pack a coat');
  await see(log()).not.toContainText('Pack a hat');
  const north = ['user: North', 'assistant: calls', 'tool: fjords', 'assistant: Pack a coat'];
  expect(await followUp('two')).toEqual([...start, ...north, 'user: two']);
  expect(readFileSync(file(id, id), 'utf8').startsWith(before)).toBe(true);

  await choose('Fork…');
  await goOnFrom('Used read', 'Fork from here');
  await see(title('Plan a trip (fork)')).toBeVisible();
  const unanswered = expect.stringMatching(/^tool: This call had no result/);
  expect(await followUp('three')).toEqual([...start, 'user: East', 'assistant: calls', unanswered, 'user: three']);

  await choose('Branches…');
  await goOnFrom('Plan a trip', 'Fork from here');
  await see(box()).toHaveValue('Plan a trip');
  expect(await followUp('four')).toEqual(['user: four']);
  await choose('Branches…');
  await see(manager.page.getByRole('option')).toHaveText([/four/, /You said: four/]);
  await goOnFrom('You four', 'Go here');
  await see(box()).toHaveValue('four');
  expect(await followUp('five')).toEqual(['user: five']);
});

test('a session of the terminal pi is only read, and goes on in a copy with the profile’s model', async () => {
  const folder = join(pier.machine.home, '.pi', 'agent', 'sessions', '--project--');
  const path = join(folder, '2026-01-01T00-00-00-000Z_0001.jsonl');
  new Session(cwd, 'anthropic/elsewhere')
    .turn('Tidy the parser', 'It now has one tokenizer.')
    .entry('session_info', { name: 'Parser work' })
    .write(path);
  const original = readFileSync(path, 'utf8');
  const [found] = await pier.app.cli.json(['search', 'tokenizer']);
  expect(found).toMatchObject({ title: 'Parser work', isFromTerminal: true });
  expect((await pier.app.cli.exec(['run', '--conversation', found.id, 'hello'])).exitCode).toBe(1);

  await manager.click(/^Parser work Terminal/);
  await see(log()).toContainText('one tokenizer');
  await see(box()).toBeHidden();
  await choose('Pin');
  await see(rows().first()).toHaveAccessibleName(/^Parser work Pinned/);
  expect(await seriousFindings(manager.page)).toEqual([]);
  await manager.field('Profile').selectOption('work');
  await manager.click('Continue in Pier');
  expect(await followUp('more')).toEqual([
    'user: Tidy the parser',
    'assistant: It now has one tokenizer.',
    'user: more',
  ]);
  await see(title('Parser work')).toBeVisible();
  expect(readdirSync(folder)).toHaveLength(1);
  expect(readFileSync(path, 'utf8')).toBe(original);
});

test('an export holds the current branch, and nothing in its HTML runs or loads', async () => {
  const { cli } = pier.app;
  await cli.json(['profile', 'add', 'reader', '--model', 'work/m1']);
  const session = new Session(cwd).prompt('Show <i>this</i>');
  const split = session.leaf;
  session.reply('An abandoned answer').leaf = split;
  session
    .tool('bash', { command: 'cat page' }, '```\n</pre><script>alert(1)</script>')
    .reply(
      '**Bold** `<u>` <img src=x onerror=alert(1)> ![leak](https://example.com/a.png) [bad](javascript:alert(1))\n\n' +
        '<script>alert(2)</script>\n\n[good](https://example.com/"onclick="x)\n\n```js"><b>\nlet a = 1 < 2;\n```',
    )
    .write(file('shared', 'reader'));
  await pier.app.inMain(({ dialog }) => {
    dialog.showSaveDialog = async ({ defaultPath }) => ({ filePath: `${process.env.HOME}/${defaultPath}` });
  });
  const saved = async (button: string, name: string) => {
    await open('shared', 'export');
    await manager.click(button);
    await manager.page.getByRole('dialog').waitFor({ state: 'detached' });
    return readFileSync(join(pier.machine.home, name), 'utf8');
  };

  const markdown = await saved('Save as Markdown…', 'Show-i-this-i.md');
  expect(markdown).toContain('## You\n\n> Show <i>this</i>\n\n## pi\n\n````\nRun cat page\n\n```\n</pre>');
  expect(markdown).not.toContain('abandoned');
  const html = await saved('Save as HTML…', 'Show-i-this-i.html');
  const page = await manager.page.evaluate((html) => {
    const { body } = new DOMParser().parseFromString(html, 'text/html');
    const all = [...body.querySelectorAll('*')];
    return {
      tags: [...new Set(all.map(({ localName }) => localName))].sort().join(' '),
      attributes: [...new Set(all.flatMap((element) => element.getAttributeNames()))].sort().join(' '),
      links: [...body.querySelectorAll('a')].map(({ protocol }) => protocol),
      text: body.textContent,
    };
  }, html);
  expect(page).toEqual({
    tags: 'a code details h1 h2 header main p pre strong summary',
    attributes: 'class href rel',
    links: ['https:'],
    text: expect.stringMatching(/<script>alert\(1\).*<img src=x.*<script>alert\(2\)/s),
  });
  expect(await cli.processes('reader')).toEqual([]);
});
