import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { editJson } from '../support/files.ts';
import { bash, calling, echo, holding } from '../support/gateway.ts';
import { addRequests } from '../support/ledger.ts';
import { useManager } from '../support/manager.ts';
import { OLD_PIS, piPath } from '../support/pis.ts';
import { startTurn } from '../support/turn.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);

const price = (output: number) => ({ input: 0, output, cacheRead: 0, cacheWrite: 0 });
const cells = (table: string, name: string) =>
  manager.page
    .getByRole('table', { name: table })
    .getByRole('row')
    .filter({ has: manager.page.getByRole('rowheader', { name, exact: true }) })
    .getByRole('cell');

/** The ledger's lines, once all that has ended is written. */
async function entries() {
  await pier.app.cli.usage();
  const { usage } = pier.app.cli.home;
  const text = readdirSync(usage)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => readFileSync(join(usage, name), 'utf8'));
  return text
    .join('')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Stops the turn as its owner would, by going away. */
async function stopAt(type: string) {
  const turn = await startTurn(pier.app.cli, { profile: 'p' });
  await expect.poll(() => turn.events.map((event) => event.type)).toContain(type);
  turn.link.close();
  await turn.result.catch(() => {});
  await expect
    .poll(async () => (await pier.app.cli.json(['list', 'conversations'])).map(({ state }) => state))
    .not.toEqual(expect.arrayContaining([expect.stringMatching(/working|needs-you/)]));
}

test('each request is counted as it ends, and an unknown price is not taken for none', async () => {
  const { app, gateway } = pier;
  await app.cli.run('tour', 'hello');
  await manager.goTo({ section: 'usage' });
  await see(manager.page.getByRole('heading', { name: 'No requests in 30 days' })).toBeVisible();

  await app.cli.addProfile('p', gateway.url);
  const models = [{ id: 'm1', cost: price(100_000) }, { id: 'free', cost: price(0) }, { id: 'mystery' }];
  editJson(app.cli.home.gatewayFile('p'), { models });
  gateway.script = (request) => ({ ...echo(request), wordDelayMs: 60 });
  for (const { id } of models) await app.cli.run('p', 'a private prompt', '--model', `p/${id}`);
  gateway.script = () => ({ error: { status: 401, body: { error: { message: 'a private error' } } } });
  await app.cli.run('p', 'hi');
  gateway.script = holding().script;
  await stopAt('text');

  await see(cells('By model', 'p/m1')).toHaveText(['3', '5', '$0.50']);
  await see(cells('By model', 'p/free')).toHaveText(['1', '5', '$0.00']);
  await see(cells('By model', 'p/mystery')).toHaveText(['1', '5', 'unknown']);
  await see(cells('By profile', 'p')).toHaveText(['5', '15', '$0.50 + unknown']);
  await see(manager.page.getByText('Leaves out 1 request with no known price')).toBeVisible();
  await see(cells('Gateways', 'p')).toHaveText(['5', /^\d.* m?s$/, /^\d.* m?s$/, /^\d/, '20%']);

  const lines = await entries();
  expect(lines.map(({ outcome }) => outcome)).toEqual(['completed', 'completed', 'completed', 'failed', 'stopped']);
  expect(JSON.stringify(lines)).not.toContain('private');
  const { usage } = app.cli.home;
  if (process.platform !== 'win32') expect(statSync(join(usage, readdirSync(usage)[0])).mode & 0o077).toBe(0);
});

test('a stop in a tool call is neither a request nor an error, on an old pi too', async () => {
  const { app, gateway } = pier;
  gateway.script = calling(bash('true'));
  for (const pi of [piPath(OLD_PIS.at(-1)), undefined]) {
    const before = (await entries()).length;
    app.cli.editProfile('p', { pi });
    await stopAt('approval_requested');
    expect((await entries()).slice(before)).toMatchObject([{ outcome: 'completed', firstTokenMs: expect.any(Number) }]);
  }
});

test('what tools, extensions and summaries use is counted too', async () => {
  const { app, gateway, machine } = pier;
  const extension = `const usage = { input: 70, output: 7, cacheRead: 0, cacheWrite: 0, totalTokens: 77, cost: { total: 2 } };
    export default (pi) => pi.registerTool({
      name: 'delegate', label: 'Delegate', description: 'Delegates', parameters: { type: 'object', properties: {} },
      async execute() {
        pi.appendUsage({ kind: 'side', provider: 'p', model: 'mystery', usage: { ...usage, cost: { total: 0 } } });
        return { content: [{ type: 'text', text: 'Done.' }], details: {}, usage };
      },
    });`;
  const folder = machine.folder('extension', { 'delegate.js': extension });
  app.cli.editProfile('p', { extensions: [join(folder, 'delegate.js')], permissions: 'auto' });
  await app.cli.trust('p');
  const before = (await entries()).length;
  gateway.script = calling({ tool: 'delegate', input: {} });
  await app.cli.run('p', 'go');
  expect((await entries()).slice(before)).toMatchObject([
    { kind: 'reply' },
    { kind: 'other', model: 'p/mystery', input: 70, cost: null },
    { kind: 'tool', model: '', input: 70, cost: 2 },
    { kind: 'reply' },
  ]);
  await see(cells('By model', 'Used by tools')).toHaveText(['1', '77', '$2.00']);

  // pi summarizes when the gateway says that the conversation has grown too long.
  gateway.script = () => ({ text: 'Noted.' });
  const long = 'word '.repeat(20_000);
  const { conversation } = await app.cli.run('p', long);
  await app.cli.run('p', long, '--conversation', conversation);
  const replies = [{ error: { status: 400, body: { error: { message: 'prompt is too long' } } } }];
  gateway.script = () => replies.shift() ?? { text: 'In short.' };
  await app.cli.run('p', 'more', '--conversation', conversation);
  expect(await entries()).toContainEqual(expect.objectContaining({ kind: 'summary', model: 'p/m1', conversation }));
});

test('the figures outlive their conversations, and the keyboard reaches each period and day', async () => {
  const { home } = pier.app.cli;
  rmSync(home.sessions('p'), { recursive: true });
  const daysAgo = (days: number) => Date.now() - days * 86_400_000;
  addRequests(home.usage, [{ at: daysAgo(10) }, { at: daysAgo(60) }]);
  await manager.pressOn('90 days');
  await see(cells('By profile', 'work')).toHaveText(['2', '2.2K', '$0.50']);
  await see(cells('By model', 'p/free')).toHaveText(['1', '5', '$0.00']);
  await manager.pressOn('Show the table of days');
  const oldest = manager.page.getByRole('table', { name: 'By day' }).getByRole('row').last();
  await see(oldest.getByRole('cell')).toHaveText(['1', '1.1K', '$0.25']);
  expect(await seriousFindings(manager.page)).toEqual([]);
  await manager.click('7 days');
  await see(cells('By profile', 'p')).toHaveCount(3);
  await see(cells('By profile', 'work')).toHaveCount(0);
});
