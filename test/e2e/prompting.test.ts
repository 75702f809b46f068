import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { App } from '../support/app.ts';
import { seriousFindings } from '../support/axe.ts';
import { conversationIn, itemsInFile, latestConversation, PNG, setModels } from '../support/conversation.ts';
import { echo, holding } from '../support/gateway.ts';
import { isLinux, until } from '../support/machine.ts';
import { inTerminal } from '../support/terminal.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const MODELS = [
  { id: 'm1', input: ['text', 'image'] },
  { id: 'deep', reasoning: true },
];

const pier = useWindowedPier();
const { prompt, log, button, send } = conversationIn(() => pier.app.quick);
const lastBody = () => JSON.stringify(pier.gateway.requests.at(-1).body.messages);

async function ask(text: string) {
  await send(text);
  await see(log()).toContainText(`You said: ${text}`);
  await see(button('Copy')).toBeVisible();
}

function give(type: 'paste' | 'drop', name: string, mimeType: string, base64: string) {
  return pier.app.quick.evaluate(
    ([type, name, mimeType, base64]) => {
      const data = new DataTransfer();
      data.items.add(new File([Uint8Array.fromBase64(base64)], name, { type: mimeType }));
      window.dispatchEvent(
        type === 'paste'
          ? new ClipboardEvent(type, { clipboardData: data })
          : new DragEvent(type, { dataTransfer: data }),
      );
    },
    [type, name, mimeType, base64],
  );
}

async function appendPrompt(content: string) {
  const { path, entries } = await latestConversation(pier.app.cli);
  const message = { role: 'user', content, timestamp: Date.now() };
  const entry = { type: 'message', id: 'feedbeef', parentId: entries().at(-1).id, timestamp: new Date(), message };
  writeFileSync(path, `${JSON.stringify(entry)}\n`, { flag: 'a' });
}

beforeAll(async () => {
  const { cli, machine } = pier.app;
  const files = {
    'src/tide table.ts': '',
    'src/tide.ts': '',
    'README.md': '',
    '.ignore': 'tide.log\n',
    'tide.log': '',
  };
  await cli.addProfile('main', pier.gateway.url, { files });
  setModels(cli, 'main', MODELS);
  const kit = machine.folder('kit', {
    'prompts/greet.md': '---\ndescription: Greets someone\n---\nSay hello to $1',
    'skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies up\n---\nPut things away.',
  });
  cli.editProfile('main', { prompts: [join(kit, 'prompts')], skills: [join(kit, 'skills')] });
});
beforeEach(() => pier.app.startOn('main'));

test('completes templates, skills and files', async () => {
  const options = () => pier.app.quick.getByRole('option');
  await prompt().pressSequentially('/gre');
  await see(options()).toHaveText(['/greetGreets someone']);
  await prompt().press('Enter');
  await prompt().pressSequentially('@tide');
  await see(options()).toHaveText(['src/tide.ts', 'src/tide table.ts']);
  expect(await seriousFindings(pier.app.quick)).toEqual([]);
  await prompt().press('Tab');
  await see(prompt()).toHaveValue('/greet @src/tide.ts ');
  await prompt().press('Enter');
  await see(log()).toContainText('You said: Say hello to @src/tide.ts');

  pier.gateway.script = () => ({ text: 'Tidied' });
  await prompt().pressSequentially('/tidy');
  await options().click();
  await prompt().pressSequentially('the desk');
  await prompt().press('Enter');
  await see(log()).toContainText(/\/skill:tidy the desk\s*Tidied/);
  expect(lastBody()).toContain('Put things away.');
});

test('terminal habits work, and none reaches the model as text', async () => {
  const { gateway } = pier;
  await ask('first');
  await send('!echo shared-$((1+1))');
  await send('!!echo private-$((1+1))');
  await see(log()).toContainText(/shared-2.*Kept from the model.*private-2/s);
  await send(' /reload\n');
  await see(log()).toContainText('pi has read its skills');
  await send('/model deep');
  await see(button('Model: deep')).toBeVisible();
  await send('/thinking high');
  await see(button('Thinking: High')).toBeVisible();
  await prompt().fill('/share');
  await prompt().press('Enter');
  await see(pier.app.quick.getByRole('alert')).toContainText('only in pi’s terminal UI');
  expect(gateway.requests).toHaveLength(1);

  await ask('second');
  expect(gateway.requests[1].body).toMatchObject({ model: 'deep', reasoning_effort: 'high' });
  expect(lastBody()).toContain('shared-2');
  expect(lastBody()).not.toMatch(/private-|"\/(model|reload|thinking)/);
  await see(log()).toContainText('cost unknown');
  expect(await seriousFindings(pier.app.quick)).toEqual([]);
  const items = await itemsInFile((await latestConversation(pier.app.cli)).path);
  expect(items.map(({ kind, byUser }) => byUser ?? kind).join(' ')).toBe(
    'user reply ending shared private user reply ending',
  );

  for (const [key, text] of [
    ['ArrowUp', 'second'],
    ['ArrowUp', '!!echo private-$((1+1))'],
    ['ArrowDown', 'second'],
    ['ArrowDown', ''],
  ]) {
    await prompt().press(key);
    await see(prompt()).toHaveValue(text);
  }
  await send('!echo waiting-$((1+1)); sleep 600');
  await see(log()).toContainText('waiting-2');
  await button('Stop').click();
  await see(log()).toContainText('Stopped');
  await send('/new');
  await see(log()).toHaveCount(0);
});

test('the command line’s “!” is text for the model, since it would pass no gate', async () => {
  expect((await pier.app.cli.run('main', '!touch made')).text).toBe('You said: !touch made');
});

test('/compact summarizes, and the summary can be read', async () => {
  pier.gateway.script = () => ({ text: 'x'.repeat(60_000) });
  for (const text of ['one', 'two', 'three']) await send(text);
  await until('three turns', () => pier.gateway.requests.length === 3);
  await see(button('Copy')).toBeVisible();
  pier.gateway.script = () => ({ text: 'The gist of it' });
  await send('/compact keep the numbers');
  await button(/^Summarized [\d,]+ tokens/).click();
  await see(log()).toContainText('The gist of it');
  expect(JSON.stringify(pier.gateway.requests.slice(3))).toContain('keep the numbers');
  pier.gateway.script = echo;
  await ask('four');
  expect(lastBody()).toContain('The gist of it');
});

test('sends a pasted image and a dropped file, and names what it cannot take', async () => {
  await give('paste', 'shot.png', 'image/png', PNG);
  await see(button('Remove Image 1')).toBeVisible();
  await give('drop', 'notes.txt', 'text/plain', btoa('low tide at six'));
  await see(button('Remove notes.txt')).toBeVisible();
  await give('drop', 'data.bin', '', btoa('\0\0\0'));
  await see(pier.app.quick.getByRole('alert')).toContainText('data.bin is neither an image nor a text');
  expect(await seriousFindings(pier.app.quick)).toEqual([]);
  pier.gateway.script = () => ({ text: 'Seen' });
  await send('Look');
  await see(log()).toContainText(/Look\s*notes.txt\s*Seen/);
  await see(log().getByRole('img', { name: 'Image 1' })).toBeVisible();
  await see(button('Remove Image 1')).toHaveCount(0);
  expect(lastBody()).toContain(`data:image/png;base64,${PNG}`);
  expect(lastBody()).toContain('low tide at six');

  await give('drop', 'notes.txt', 'text/plain', btoa('more'));
  await see(button('Remove notes.txt')).toBeVisible();
  await pier.app.send('/greet Tern');
  await see(pier.app.quick.getByRole('alert')).toContainText('cannot take what is attached');
  await button('Remove notes.txt').click();

  await send('/model deep');
  await see(button('Model: deep')).toBeVisible();
  await give('paste', 'shot.png', 'image/png', PNG);
  await see(pier.app.quick.getByRole('alert')).toContainText('cannot see images');
});

test('scales a large image down as pi would, unless pi has been told to keep more', async () => {
  const { cli, machine, quick } = pier.app;
  const pasteWide = async () => {
    const base64 = await quick.evaluate(async () => {
      const canvas = new OffscreenCanvas(3000, 30);
      canvas.getContext('2d').fillRect(0, 0, 1500, 30);
      return (await (await canvas.convertToBlob()).bytes()).toBase64();
    });
    await give('paste', 'wide.png', 'image/png', base64);
  };
  const expectWidth = async (width: number) => {
    await pasteWide();
    await see(quick.locator('img[src^="data:"]')).toHaveJSProperty('naturalWidth', width);
    await button('Remove Image 1').click();
  };
  await expectWidth(2000);

  const settings = join(machine.folder('work/main/.pi', { 'settings.json': '{}' }), 'settings.json');
  await expectWidth(3000);
  rmSync(dirname(settings), { recursive: true });

  const agent = join(machine.home, '.pi', 'agent');
  mkdirSync(agent, { recursive: true });
  writeFileSync(join(agent, 'settings.json'), '{"images": {"autoResize": false}}');
  await expectWidth(2000);
  cli.editProfile('main', { follow_pi: true });
  await expectWidth(3000);
  cli.editProfile('main', { follow_pi: false });
  rmSync(agent, { recursive: true });

  setModels(cli, 'main', [{ ...MODELS[0], inputLimits: { images: { resize: { maxWidth: 4000 } } } }]);
  await expectWidth(3000);
  setModels(cli, 'main', MODELS);

  await give('paste', 'torn.png', 'image/png', PNG.slice(0, 20));
  await see(quick.getByRole('alert')).toContainText('torn.png cannot be read as an image');
  await pasteWide();
  await see(button('Remove Image 1')).toBeVisible();
  await ask('Look');
  const [, sent] = /data:image\/png;base64,([^"]+)/.exec(lastBody());
  const header = Buffer.from(sent, 'base64');
  expect([header.readUInt32BE(16), header.readUInt32BE(20)]).toEqual([2000, 20]);
});

test('notices a file that has grown behind its back, and carries on from its end', async () => {
  await ask('first');
  await appendPrompt('from elsewhere');
  await ask('second');
  await see(log()).toContainText(/first.*from elsewhere.*second/);
  expect(lastBody()).toContain('from elsewhere');
});

test('says so when the file grows in mid-turn', async () => {
  const { script, release } = holding();
  await ask('first');
  pier.gateway.script = script;
  await send('second');
  await see(log()).toContainText('First part.');
  await appendPrompt('meanwhile');
  release();
  await see(log()).toContainText(/Second part.*Another program wrote to this conversation/);
});

test.runIf(isLinux)('continuing in a terminal and back never leaves two writers', async () => {
  const { cli } = pier.app;
  await ask('first');
  const { id, entries } = await latestConversation(cli);
  const idle = async () => (await cli.processes()).filter(({ state }) => state === 'idle').map(({ pid }) => pid);
  await expect.poll(async () => (await idle()).length).toBeLessThanOrEqual(3); // A fourth is still being stopped.
  const before = await idle();
  await send('/terminal');
  const manager = await pier.app.page('manager');
  await see(manager.getByRole('dialog')).toContainText(`pier pi --conversation ${id}`);
  expect(await seriousFindings(manager)).toEqual([]);
  await manager.keyboard.press('Escape');

  const terminal = inTerminal(cli, ['pi', '--conversation', id, '--', 'second']);
  await terminal.sees('You said: second');
  expect((await idle()).length).toBe(before.length - 1);
  await see(manager.getByText('This conversation is open in a terminal')).toBeVisible();
  const refused = await cli.exec(['run', '--conversation', id, 'meanwhile']);
  expect(refused.stderr).toContain('open in a terminal');
  const rival = await cli.exec(['pi', '--profile', 'main', '--', '--continue', '-p', 'meanwhile']);
  expect(rival.stderr).toContain('open in another terminal');

  terminal.type('\u0004');
  expect(await terminal.exitCode).toBe(0);
  const there = conversationIn(() => manager);
  await see(there.log()).toContainText('You said: second');
  await there.send('third');
  await see(there.button('Copy')).toBeVisible();
  await see(there.log()).toContainText('You said: third');
  expect(lastBody()).toMatch(/first.*second.*third/);
  expect(lastBody()).not.toContain('meanwhile');
  const parents = entries()
    .slice(1)
    .map(({ parentId }) => parentId);
  expect(new Set(parents).size).toBe(parents.length);
});

test('what was sent to a conversation that pi never wrote down is back in the quick prompt after a restart', async () => {
  await send('!sleep 600');
  await see(log()).toContainText('sleep 600');
  await send('queued');
  await see(prompt()).toHaveValue('');
  await pier.app.quit();
  pier.app = await App.launch(pier.machine);
  await see(prompt()).toHaveValue('queued\n\n!sleep 600');
});

test('a draft, its attachments and the queue survive a restart', async () => {
  pier.gateway.script = holding().script;
  await send('first');
  await see(log()).toContainText('First part.');
  await send('queued');
  await prompt().fill('unsent');
  await give('paste', 'shot.png', 'image/png', PNG);
  await see(button('Remove Image 1')).toBeVisible();
  await pier.app.quit();
  pier.app = await App.launch(pier.machine);
  await see(prompt()).toHaveValue('unsent');
  await see(button('Remove Image 1')).toBeAttached();
  const manager = await pier.app.openManager();
  const row = manager.getByRole('button', { name: /^first/ }).first();
  await row.waitFor();
  // The window gains the focus just as the box appears, so its draft is asked for twice.
  await manager.evaluate(() => {
    const listen = window.addEventListener;
    window.addEventListener = (type, ...rest) => {
      listen(type, ...rest);
      if (type === 'focus') window.dispatchEvent(new Event('focus'));
    };
  });
  await row.click();
  const box = conversationIn(() => manager).prompt();
  await see(box).toHaveValue(/queued/);
  await box.press('End');
  await box.press('!');
  await see(box).toHaveValue('queued!');
});
