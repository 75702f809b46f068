import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { conversationIn, latestConversation, PNG, setModels } from '../support/conversation.ts';
import { bash, calling, echo, holding, read, write } from '../support/gateway.ts';
import { useManager } from '../support/manager.ts';
import { Session } from '../support/sessions.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);
const quick = conversationIn(() => pier.app.quick);
const large = conversationIn(() => manager.page);
const queue = () => pier.app.quick.getByRole('list', { name: 'Queue' });
let cwd: string;

/** A command that prints its first line, and then waits until the test lets it go on. */
function waitingCommand(name: string) {
  return {
    call: bash(`echo started; until [ -e ${name} ]; do sleep 0.02; done; echo finished`),
    release: () => writeFileSync(join(cwd, name), ''),
  };
}

beforeAll(async () => {
  const { cli } = pier.app;
  cwd = await cli.addProfile('main', pier.gateway.url, {
    permissions: 'auto',
    files: { 'tide.ts': 'const tide = 1;\n' },
  });
  const cost = { input: 0, output: 1000, cacheRead: 0, cacheWrite: 0 };
  setModels(cli, 'main', [
    { id: 'm1', cost, input: ['text', 'image'] },
    { id: 'm2', reasoning: true },
  ]);
  writeFileSync(join(cwd, 'dot.png'), Buffer.from(PNG, 'base64'));
});
beforeEach(() => pier.app.startOn('main'));

test('shows live output, diffs, images, code and cost, and carries on in the manager in mid-turn', async () => {
  const { call, release } = waitingCommand('go-1');
  const edit = { tool: 'edit', input: { path: 'tide.ts', edits: [{ oldText: '1', newText: '2' }] } };
  const steps = [call, bash('echo broken; exit 2'), edit, write('new.txt', 'fresh\n'), read('dot.png')];
  pier.gateway.script = () =>
    steps.length > 0 ? { calls: [steps.shift()] } : { text: 'It is now:\n\n```ts\nconst tide = 2;\n```' };
  await quick.send('Raise the tide');
  await see(quick.log().locator('pre')).toHaveText('started');
  await quick.prompt().fill('half a thought');
  await quick.button('Open in the manager').click();

  await see(large.prompt()).toHaveValue('half a thought');
  await see(quick.prompt()).toHaveValue('');
  await see(large.log().locator('pre')).toHaveText('started');
  release();
  await see(large.log().locator('.hljs-keyword')).toHaveText('const');
  await see(large.button(/^done Run echo started.* m?s$/)).toBeVisible();
  await see(large.button(/^failed Run echo broken/)).toBeVisible();
  await see(large.log().locator('pre, [data-line]').filter({ hasText: 'fresh' })).toBeVisible();
  await see(large.log()).toContainText(/const tide = 1;.*const tide = 2;/);
  await see(large.log().getByRole('img', { name: 'Image 1' })).toHaveJSProperty('naturalWidth', 1);
  await see(large.log()).toContainText(/0 in · \d+ out · \$0\.0/);
  await see(manager.page.getByText('1% of context')).toBeVisible();
  expect(await seriousFindings(manager.page)).toEqual([]);
});

test('a window reloaded in mid-stream ends with the transcript that the file gives', async () => {
  const { script, release } = holding('# Title\n\nFirst part. ');
  pier.gateway.script = (request) => (request.results.length > 0 ? script(request) : { calls: [bash('echo hi')] });
  await quick.send('go');
  await see(quick.log()).toContainText('First part.');
  await pier.app.quick.reload();
  await see(quick.log()).toContainText('First part.');
  release();
  await see(quick.button('Copy')).toBeVisible();

  const { id, path, entries } = await latestConversation(pier.app.cli);
  const copy = entries().map((entry) => `${JSON.stringify(entry)}\n`);
  writeFileSync(path.replace(id, 'read-back'), copy.join(''));
  const live = await quick.log().textContent();
  await manager.goTo({ section: 'conversations', id: 'read-back' });
  await see(large.log()).toHaveText(live);
});

test('a prompt’s own button forks the conversation just before it', async () => {
  for (const text of ['first', 'second']) {
    await quick.send(text);
    await see(quick.log()).toContainText(`You said: ${text}`);
  }
  await see(quick.button('Copy')).toBeVisible();
  await quick.button('Fork from this prompt').last().click();
  await see(quick.prompt()).toHaveValue('second');
  await see(quick.log()).not.toContainText('second');
  await quick.send('instead');
  await see(quick.log()).toContainText('You said: instead');
  expect(JSON.stringify(pier.gateway.requests.at(-1).body.messages.slice(1))).toMatch(/^(?!.*second).*first.*instead/);
});

test('a long conversation opens at its end with no pi, and can be read back to its start', async () => {
  const { cli } = pier.app;
  const session = new Session(cwd, 'main/m1');
  for (let turn = 0; turn < 100; turn++) session.turn(`Question ${turn}?`, `Answer ${turn}.`);
  session.write(cli.home.sessionFile('main', 'long'));
  const owned = async () => (await cli.processes()).filter(({ state }) => state === 'idle' || state === 'working');
  const before = await owned();
  await manager.goTo({ section: 'conversations', id: 'long' });
  await see(large.log().getByText('Answer 99.')).toBeInViewport();
  await see(large.log()).not.toContainText('Answer 50.');
  for (const turn of [60, 30, 0]) {
    await large.button('Show earlier').click();
    await see(large.log()).toContainText(`Question ${turn}?`);
  }
  await see(large.button('Show earlier')).toHaveCount(0);
  expect((await large.log().textContent()).match(/(?<=Answer )\d+/g).map(Number)).toEqual([...Array(100).keys()]);
  expect(before).toEqual(expect.arrayContaining(await owned()));
});

test('a retry counts down, and drops the failed attempt’s text', async () => {
  async function* cutOff() {
    yield 'Half a rep';
    await see(quick.log()).toContainText('Half a rep');
    throw new Error('cut');
  }
  const replies = [{ text: cutOff() }, { text: 'A whole reply' }];
  pier.gateway.script = () => replies.shift();
  await pier.app.quick.evaluate(() => {
    window.shown = [];
    new MutationObserver(() => window.shown.push(document.body.textContent)).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  });
  await quick.send('go');
  await see(quick.log()).toContainText('A whole reply');
  expect(await pier.app.quick.evaluate(() => window.shown.join())).toMatch(/Retrying in [12] s \(1 of 3\)/);
  await see(quick.log()).not.toContainText(/Half|Retrying/);
});

test('the queue can be edited, and a steer joins the turn that is running', async () => {
  const { call, release } = waitingCommand('go-2');
  pier.gateway.script = (request) => (request.prompt === 'start' ? { calls: [call] } : echo(request));
  await quick.send('start');
  await see(quick.log()).toContainText('started');
  for (const text of ['later', 'never', 'mistyped']) await quick.send(text);
  await queue().getByRole('button', { name: 'Remove' }).nth(1).click();
  await see(queue().getByRole('listitem')).toHaveCount(2);
  await queue().getByRole('button', { name: 'Edit' }).last().click();
  await see(quick.prompt()).toHaveValue('mistyped');
  await quick.send('turn left', 'ControlOrMeta+Enter');
  await see(queue().getByRole('listitem')).toHaveText([/Steering: turn left/, /Next: later/]);
  expect(await seriousFindings(pier.app.quick)).toEqual([]);

  release();
  await see(quick.log()).toContainText('You said: later');
  expect(pier.gateway.requests.map(({ prompt }) => prompt)).toEqual(['start', 'turn left', 'later']);
  expect(pier.gateway.requests[1].body.messages.map(({ role }) => role).slice(-2)).toEqual(['tool', 'user']);
});

test('stop gives queued text back, steering too', async () => {
  pier.gateway.script = calling(waitingCommand('never').call);
  await quick.send('start');
  await see(quick.log()).toContainText('started');
  await quick.send('one', 'ControlOrMeta+Enter');
  await quick.send('two');
  await quick.button('Stop').click();
  await see(quick.prompt()).toHaveValue('one\n\ntwo');
  expect(pier.gateway.requests).toHaveLength(1);
});

test('vast output, one vast line and terminal escapes leave the window usable', async () => {
  const floods = [
    bash('head -c 50000000 /dev/zero | tr "\\0" x'),
    write('line.txt', 'y'.repeat(1_000_000)),
    bash('printf "\\033[2J\\033]0;title\\007\\033[31mred\\033[0m"'),
  ];
  pier.gateway.script = ({ results }) => (results.length > 0 ? { text: 'z'.repeat(1_000_000) } : { calls: floods });
  await quick.send('flood');
  await see(quick.button('Copy')).toBeVisible();
  for (const card of await quick.button(/^done /).all()) await card.click();
  await see(quick.log().locator('pre').last()).toHaveText('red');
  expect((await quick.log().textContent()).length).toBeLessThan(200_000);
  await quick.prompt().fill('still here');
  await see(quick.prompt()).toHaveValue('still here');
});
