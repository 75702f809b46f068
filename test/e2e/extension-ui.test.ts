import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { conversationIn, setModels } from '../support/conversation.ts';
import { bash, calling, echo, holding, write } from '../support/gateway.ts';
import { BUILT_IN_PI, OLD_PIS, piPath } from '../support/pis.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const { prompt, log, button, send } = conversationIn(() => pier.app.quick);
const question = () => pier.app.quick.getByRole('form', { name: 'Question' });
const text = (words: string) => pier.app.quick.getByText(words);

const EXTENSION = `export default function (pi) {
  const command = (name, handler) => pi.registerCommand(name, { handler: (_args, ctx) => handler(ctx) });
  pi.on('session_start', (_event, { ui }) => ui.setStatus('tide', '\\u001b[32mtide is high\\u001b[0m'));
  command('interview', async ({ ui }) => {
    const answers = [
      await ui.select('Which berth?', ['North', 'South']),
      await ui.confirm('Cast off?', 'The tide is turning.'),
      await ui.input('Boat’s name?', 'Unnamed'),
      await ui.editor('Log entry', 'Calm'),
      await ui.input('Anything else?'),
      await ui.confirm('Still there?', '', { timeout: 50 }),
    ];
    ui.notify(JSON.stringify(answers), 'warning');
  });
  command('show', ({ ui }) => {
    ui.setTitle('Harbour office');
    ui.setWidget('above', ['wind 4', 'swell 1']);
    ui.setWidget('below', ['berths free: 2'], { placement: 'belowEditor' });
    ui.setStatus('tide', undefined);
    ui.setEditorText('suggested words');
    pi.sendMessage({ customType: 'Harbour master', content: 'Mind the **buoy**', display: true });
  });
  command('game', ({ ui }) => ui.custom(() => ({})));
  command('afresh', (ctx) => ctx.newSession());
  command('preset', (ctx) => pi.setModel(ctx.modelRegistry.find(ctx.model.provider, 'm2')));
  command('rewind', (ctx) => ctx.navigateTree(ctx.sessionManager.getBranch().findLast(({ message }) => message?.role === 'user').id));
  command('later', () => void setTimeout(() => pi.sendUserMessage('woken'), 200));
  pi.on('tool_call', async (_event, { ui }) => ({ block: !(await ui.confirm('Really run it?', '')) }));
}`;

test('a dialog that an extension opens as pi starts is named as the cause, and the prompt is kept', async () => {
  const { cli, machine } = pier.app;
  const code = `export default (pi) => pi.on('session_start', async (_event, { ui }) => ui.notify('Chose ' + await ui.select('Which crew?', ['Day', 'Night'])));`;
  await cli.addProfile('early', pier.gateway.url);
  cli.editProfile('early', { extensions: [join(machine.folder('early', { 'crew.js': code }), 'crew.js')] });
  await cli.trust('early');
  await pier.app.startOn('early');
  await pier.app.send('hello');
  await see(log()).toContainText('An extension asks “Which crew?” as pi starts');
  await see(prompt()).toHaveValue('hello');
});

test('a run that an extension starts as a turn ends is a turn too', async () => {
  const { cli, machine } = pier.app;
  const code = `let sent; export default (pi) => pi.on('agent_settled', () => void (sent ??= pi.sendUserMessage('and then') ?? true));`;
  const cwd = await cli.addProfile('eager', pier.gateway.url, { permissions: 'auto' });
  await execa('git', ['init'], { cwd }); // Its snapshot holds the first turn open while the run begins.
  cli.editProfile('eager', { extensions: [join(machine.folder('eager', { 'more.js': code }), 'more.js')] });
  await cli.trust('eager');
  await pier.app.startOn('eager');
  const { script, release } = holding();
  pier.gateway.script = (request) => (request.prompt === 'go' ? calling(write('a.txt'))(request) : script(request));
  await send('go');
  await see(button('Revert this turn')).toBeVisible();
  await see(log()).toContainText('First part.');
  await see(button('Stop')).toBeVisible();
  release();
  await see(button('Copy')).toBeVisible();
  await see(log()).toContainText('First part. Second part.');
});

describe.each([BUILT_IN_PI, OLD_PIS.at(-1)])('on pi %s', (version) => {
  beforeAll(async () => {
    const { cli, machine } = pier.app;
    const name = `on-${version}`;
    await cli.addProfile(name, pier.gateway.url, { permissions: 'auto' });
    setModels(cli, name, [{ id: 'm1' }, { id: 'm2' }]);
    const extensions = [join(machine.folder('code', { 'harbour.js': EXTENSION }), 'harbour.js')];
    cli.editProfile(name, { extensions, pi: version === BUILT_IN_PI ? version : piPath(version) });
    await cli.trust(name);
    await pier.app.startOn(name);
  });

  test('every dialog can be answered or cancelled', async () => {
    await send('/interview');
    await see(text('tide is high')).toHaveText('tide is high');
    await see(button('South')).toBeEnabled();
    expect(await seriousFindings(pier.app.quick)).toEqual([]);
    await button('South').click();
    await see(question()).toContainText('The tide is turning.');
    await button('Yes').click();
    await question().getByLabel('Boat’s name?').pressSequentially('Tern');
    await button('Send').click();
    await see(question().getByLabel('Log entry')).toHaveValue('Calm');
    await question().getByLabel('Log entry').fill('Calm\nthen rough');
    await button('Send').click();
    await see(question()).toContainText('Anything else?');
    await button('Cancel').click();
    await see(log()).toContainText(JSON.stringify(['South', true, 'Tern', 'Calm\nthen rough', null, false]));
    await see(question()).toHaveCount(0);
    expect(pier.gateway.requests).toEqual([]);
  });

  test('statuses, widgets, titles, messages and editor text show', async () => {
    await prompt().fill('/show');
    await prompt().press('Enter');
    await see(prompt()).toHaveValue('suggested words');
    for (const shown of ['Harbour office', 'swell 1', 'berths free: 2']) await see(text(shown)).toBeVisible();
    await see(text('tide is high')).toHaveCount(0);
    await see(log().locator('strong')).toHaveText('buoy');
    expect(await seriousFindings(pier.app.quick)).toEqual([]);
  });

  test('what needs a terminal says so, and the conversation goes on', async () => {
    await send('/game');
    await see(log()).toContainText('An extension wants to draw its own screen');
    await send('/afresh');
    await see(log()).toContainText('An extension wants to switch sessions');
    await see(button('Continue in terminal')).toHaveCount(2);
  });

  test('a run that an extension starts is a turn, whose Stop cancels its question', async () => {
    pier.gateway.script = (request) => (request.prompt === 'woken' ? { calls: [bash('true')] } : echo(request));
    await send('/later');
    await see(question()).toContainText('Really run it?');
    await button('Stop').click();
    await see(question()).toHaveCount(0);
    await see(log()).toContainText('Stopped');
    await send('again');
    await see(log()).toContainText('You said: again');
  });

  test('a command’s change of model and move in the tree both hold, and show', async () => {
    await send('/preset');
    await see(button('Model: m2')).toBeVisible();
    await send('/rewind');
    await see(log()).not.toContainText('again');
    await send('once more');
    await see(log()).toContainText('You said: once more');
    expect(pier.gateway.requests.at(-1).body.model).toBe('m2');
    expect(JSON.stringify(pier.gateway.requests.at(-1).body.messages.slice(1))).not.toContain('again');
  });
});
