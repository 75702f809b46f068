import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { editFile, editJson, filesHolding } from '../support/files.ts';
import { bash, calling, holding } from '../support/gateway.ts';
import { listing } from '../support/listings.ts';
import { isLinux } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { EVERYTHING, startMcpServer } from '../support/mcp.ts';
import { piPath } from '../support/pis.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);
const { button, click, field, tab, part, tabTo, pressOn } = manager;

beforeAll(async () => {
  const { cli } = pier.app;
  await cli.json(['gateway', 'add', 'work', '--url', pier.gateway.url, '--model', 'm1']);
  const thinker = { id: 'thinker', reasoning: true, thinkingLevelMap: { minimal: null, max: 'max' } };
  editJson(cli.home.gatewayFile('work'), { models: [{ id: 'm1' }, thinker, { id: 'm3' }] });
});

const fileOf = (name: string) => pier.app.cli.home.profileFile(name);
const textOf = (name: string) => readFileSync(fileOf(name), 'utf8');
const heading = (name: string) => manager.page.getByRole('heading', { name, exact: true });
const isAccessible = async () => expect(await seriousFindings(manager.page)).toEqual([]);

async function add(name: string, fields = {}) {
  await pier.app.cli.json(['profile', 'add', name, '--model', 'work/m1']);
  pier.app.cli.editProfile(name, fields);
  await manager.goTo({ section: 'profiles', id: name });
  await see(heading(name)).toBeVisible();
}

async function save() {
  await click('Save');
  await see(manager.page.getByRole('status').filter({ hasText: /^\s*Saved$/ })).toBeVisible();
}

test('by keyboard alone: a profile from a template on pi’s default, edited, duplicated, renamed, deleted and back', async () => {
  const { keyboard } = manager.page;
  await pressOn('Profiles');
  await pressOn('New profile');
  await see(field('Name')).toBeFocused();
  await keyboard.type('reader');
  for (const key of ['Tab', 'ArrowDown', 'ArrowDown']) await keyboard.press(key);
  await see(field('Model')).toHaveAttribute('placeholder', 'work/m1');
  await isAccessible();
  await pressOn('Add profile');
  await see(heading('reader')).toBeFocused();
  expect(textOf('reader')).toMatch(/permissions = "deny"/);
  expect(textOf('reader')).toMatch(/model = "work\/m1"/);

  await tabTo('combobox', 'Model');
  await keyboard.type('think');
  await see(manager.page.getByRole('option', { name: 'work/thinker' })).toBeVisible();
  await isAccessible();
  await keyboard.press('Enter');
  await see(field('Thinking').locator('option')).toHaveText(['pi’s default', 'Off', 'Low', 'Medium', 'High', 'Max']);
  await tabTo('combobox', 'Thinking');
  await keyboard.type('High');
  await pressOn('Save');
  await expect.poll(() => textOf('reader')).toMatch(/work\/thinker[\s\S]*thinking = "high"/);
  const { conversation } = await pier.app.cli.run('reader', 'hi');
  expect(pier.gateway.requests[0].body).toMatchObject({ model: 'thinker', reasoning_effort: 'high' });

  await pressOn('Duplicate profile');
  await keyboard.press('Enter');
  await see(heading('reader-copy')).toBeVisible();
  expect(readFileSync(pier.app.cli.home.instructionsFile('reader-copy', 'instructions'), 'utf8')).toContain('review');
  await tabTo('button', /^reader-copy work/);
  await keyboard.press('ArrowUp');
  await see(heading('reader')).toBeVisible();
  await pressOn('Rename profile');
  await keyboard.type('reader-copy\n');
  await see(manager.page.getByRole('alert')).toContainText('already a profile');
  await isAccessible();
  await keyboard.press('ControlOrMeta+a');
  await keyboard.type('critic\n');
  await see(heading('critic')).toBeFocused();
  expect(await pier.app.cli.json(['run', '--conversation', conversation, 'again'])).toMatchObject({
    text: 'You said: again',
  });
  expect(await pier.app.cli.json(['list', 'conversations'])).toMatchObject([{ profile: 'critic' }]);

  await pressOn('Delete profile');
  await see(manager.page.getByRole('alert')).toHaveText(
    'Deleted the profile “critic” and its 1 conversation. The default is now “reader-copy”.',
  );
  expect(existsSync(join(fileOf('critic'), '..'))).toBe(false);
  await see(button('Undo')).toBeFocused();
  await keyboard.press('Enter');
  await see(heading('critic')).toBeVisible();
  // Still the default, and with its conversation.
  await pier.app.cli.json(['run', 'hi']);
  expect((await pier.app.cli.json(['list', 'conversations'])).map(({ profile }) => profile)).toEqual([
    'critic',
    'critic',
  ]);
});

test('unsaved changes are marked, kept from Check, moved by a rename and dropped by a deletion', async () => {
  const { page } = manager;
  const status = page.getByRole('status');
  const mode = (name: string) => page.getByRole('radio', { name: new RegExp(`^${name}`) });
  await add('draft');
  await mode('Deny').check();
  await mode('Ask').check();
  await see(status).toHaveText('');
  await mode('Deny').check();
  await click('Settings');
  await manager.goTo({ section: 'profiles', id: 'draft' });
  await see(status).toHaveText('Unsaved changes');
  await see(button('Discard')).toBeInViewport();
  await isAccessible();
  await click('Check');
  await see(page.getByRole('dialog')).toContainText('unsaved changes under General');
  await click('Back to the changes');
  expect(pier.gateway.requests).toEqual([]);

  await click('Rename profile');
  await page.keyboard.type('sketch\n');
  await see(heading('sketch')).toBeVisible();
  await see(mode('Deny')).toBeChecked();
  await save();
  expect(textOf('sketch')).toContain('"deny"');
  await field('Model').click();
  await page.getByRole('option', { name: 'work/m3' }).click();
  await see(status).toHaveText('Unsaved changes');
  await click('Discard');
  await see(field('Model')).toHaveValue('work/m1');
  await see(status).toHaveText('');

  await mode('Edit').check();
  await click('Delete profile');
  await click('Dismiss');
  await see(page.locator('h2:focus')).toBeVisible();
  await add('sketch', { permissions: 'auto' });
  await see(mode('Auto')).toBeChecked();
  await see(status).toHaveText('');
});

test('the default profile is marked, and another takes its place with one press', async () => {
  await add('chosen');
  await click('Make default');
  await see(manager.page.getByRole('button', { name: / Default / })).toHaveText(/^chosen/);
  expect((await pier.app.cli.exec(['list', 'profiles'])).stdout).toMatch(/chosen \(default\) +work\/m1 +default/);
  const { conversation } = await pier.app.cli.json(['run', 'hi']);
  expect(await pier.app.cli.json(['list', 'conversations'])).toContainEqual(
    expect.objectContaining({ id: conversation, profile: 'chosen' }),
  );
});

test('at the smallest size, every tab is in view and nothing scrolls sideways', async ({ onTestFinished }) => {
  onTestFinished(() => manager.page.setViewportSize({ width: 1080, height: 720 }));
  await manager.page.setViewportSize({ width: 820, height: 520 });
  await add('narrow', { pi: piPath('1.0.3') });
  await see(manager.page.getByRole('tab', { name: 'Advanced' })).toBeInViewport({ ratio: 1 });
  await pier.app.cli.json(['install', piPath('1.0.3')]);
  await see(manager.page.getByText(piPath('1.0.3'))).toBeVisible();
  const overflowing = await manager.page.evaluate(() =>
    [...document.querySelectorAll('h2, .overflow-y-auto')]
      .filter((box) => box.scrollWidth > box.clientWidth)
      .map((box) => box.className),
  );
  expect(overflowing).toEqual([]);

  await manager.goTo({ section: 'gateways', id: 'work' });
  await see(manager.page.getByRole('columnheader')).toHaveText(['Model', 'Abilities', 'Context']);
  await click('New gateway');
  pier.gateway.script = listing(['m1']);
  await field('URL').fill(pier.gateway.url);
  await manager.page.keyboard.press('Enter');
  await see(button('Add gateway')).toBeInViewport({ ratio: 1 });
});

test('a part is reached by keyboard, from the palette and from a problem, and keeps its unsaved edits', async () => {
  const { page, pressOn } = manager;
  const title = (name: string) => page.getByRole('heading', { name, level: 3 });
  await add('parted');
  await tab('Limits');
  await pressOn(/^Time limit .* None$/);
  await see(title('Time limit')).toBeFocused();
  await manager.type('\t90');
  await click('Back to Limits');
  await see(button(/^Time limit /)).toBeFocused();
  for (const marked of [button(/^Time limit /), page.getByRole('tab', { name: 'Limits' })])
    await see(marked.getByTitle('Unsaved changes')).toBeVisible();
  await isAccessible();
  await page.keyboard.press('Enter');
  await save();
  await tab('Limits');
  await see(button(/^Time limit /)).toContainText('90 seconds');

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill('sandbox');
  await see(page.getByRole('option', { selected: true })).toContainText('Limits › Sandbox');
  await page.keyboard.press('Enter');
  await see(title('Sandbox')).toBeVisible();

  pier.app.cli.editProfile('parted', { skills: ['/no/such/skill'] });
  await click('Open Extensions');
  await click('Remove /no/such/skill');
  await see(page.getByText('does not exist')).toBeHidden();
});

test('a profile whose turn is running is neither renamed nor deleted', async () => {
  await add('busy');
  const held = holding();
  pier.gateway.script = held.script;
  const [turn] = [pier.app.cli.run('busy', 'hi'), await pier.gateway.nextRequest()];
  await click('Delete profile');
  await see(manager.page.getByRole('alert')).toContainText('is in use');
  held.release();
  expect((await turn).status).toBe('completed');
});

test('an edit by hand shows live, a mistake shows its line, and a save keeps comments and that edit', async () => {
  await add('manual');
  await manager.page.getByRole('radio', { name: /^Edit/ }).check();
  editFile(
    fileOf('manual'),
    (text) => `# Mine\n${text.replace('m1', 'm3')}timeout_seconds = 600 # ten minutes\nfuture = true\n`,
  );
  await see(field('Model')).toHaveValue('work/m3');
  const before = textOf('manual');
  await save();
  expect(textOf('manual')).toBe(before.replace('"ask"', '"edit"'));
  await isAccessible();

  writeFileSync(fileOf('manual'), `${before}\n[mcp.docs]\nurl = "docs.example.com"\n`);
  await see(manager.page.getByRole('alert')).toContainText(/“mcp.docs.url” must be a web address.*line 9/);
  await isAccessible();
  writeFileSync(fileOf('manual'), before);
  await see(field('Model')).toHaveValue('work/m3');
});

test('instructions, tools, the install and the advanced fields apply, and the preview shows them', async () => {
  const { cli } = pier.app;
  await cli.json(['install', piPath('0.84.0')]);
  await add('tuned');
  await field('Install').selectOption({ label: 'pi 0.84.0 · Added by path' });
  await save();
  await part('Built-in tools');
  await manager.page.getByRole('checkbox', { name: 'bash' }).uncheck();
  await save();
  await part('MCP servers');
  await see(manager.page.getByText('It has no MCP client')).toBeVisible();
  await tab('Instructions');
  await field('Add to pi’s prompt').fill('Say "$HOME" and `this` as they are.');
  await field('Replace pi’s prompt').fill('You are a harbour pilot.');
  await save();
  await isAccessible();

  await part('Models');
  await field('Cycling list').fill('m3');
  await manager.page.keyboard.press('Enter');
  await save();
  await part('Time limit');
  await field('Seconds for a turn').fill('90');
  await save();
  await part('Arguments');
  await field('Extra arguments for pi').fill('--no-skills -e evil.js');
  await click('Save');
  await see(manager.page.getByRole('alert')).toContainText('-e would load code that you have not reviewed');
  await field('Extra arguments for pi').fill(`--no-skills --name 'two words'`);
  await save();
  await isAccessible();
  expect(await cli.json(['list', 'profiles'])).toContainEqual(
    expect.objectContaining({
      cycle_models: ['work/m3'],
      timeout_seconds: 90,
      args: ['--no-skills', '--name', 'two words'],
    }),
  );

  await part('What will run');
  await see(manager.page.getByRole('group', { name: 'Command' })).toContainText(
    /0\.84\.0.*--exclude-tools bash.*--name 'two words'/s,
  );
  await click('settings.json');
  await see(manager.page.getByRole('group', { name: 'Generated files' })).toContainText(
    /"enabledModels": \[\s*"work\/m3"/,
  );
  await isAccessible();
  await cli.run('tuned', 'hi');
  const { messages, tools } = pier.gateway.requests[0].body;
  expect(messages[0].content).toMatch(/^You are a harbour pilot\..*Say "\$HOME" and `this` as they are\./s);
  expect(tools.map((tool) => tool.function.name)).not.toContain('bash');
});

test('variables, plain, secret and passed on, reach the agent, and a duplicate has secrets of its own', async () => {
  const { cli } = pier.app;
  const SECRET = '!se$cret-of-the-profile';
  const { client, close } = await cli.link();
  await client.call('app.adoptVariables', { variables: { GH_TOKEN: 'for-gh' } }).finally(close);
  await add('varied', { permissions: 'auto' });
  await part('Variables');
  await click('Add variable');
  await manager.type('two words\tx\n');
  await see(manager.page.getByRole('alert')).toContainText('The name of variable 1 must be');
  await click('Discard');
  for (const [name, value] of [
    ['REGION', 'north'],
    ['HIDDEN', SECRET],
  ]) {
    await click('Add variable');
    await manager.type(`${name}\t${value}`);
  }
  await manager.page.getByRole('checkbox', { name: 'Secret' }).last().check();
  await manager.page.getByRole('checkbox', { name: 'GH_TOKEN' }).check();
  await see(manager.page.getByText('The agent can read this', { exact: true })).toBeVisible();
  await save();
  await isAccessible();
  await part('What will run');
  await click(/^Variables/);
  await see(manager.page.getByText('HIDDEN=(a secret')).toBeVisible();
  expect(filesHolding(cli.home.path, SECRET)).toEqual([]);

  await click('Duplicate profile');
  await click('Duplicate');
  await see(heading('varied-copy')).toBeVisible();
  await part('Variables');
  await button('Remove variable').last().click();
  await save();
  expect(await manager.received()).not.toMatch(/cret-of-the-profile|for-gh/);
  pier.gateway.script = calling(bash('echo $REGION $GH_TOKEN "$HIDDEN"'));
  expect((await cli.run('varied', 'go')).text).toContain(`north for-gh ${SECRET}`);
  expect((await cli.run('varied-copy', 'go')).text).not.toContain(SECRET);
});

test('MCP servers show their live status, and a secret header stays in the keychain and with its origin', async ({
  onTestFinished,
}) => {
  const TOKEN = 'mcp-window-token-0123';
  const [server, other] = [await startMcpServer(TOKEN), await startMcpServer(TOKEN)];
  onTestFinished(() => [server, other].forEach(({ close }) => void close()));
  const row = (name: string) => manager.page.getByRole('listitem').filter({ has: field(`Use ${name}`) });
  await add('served', { permissions: 'auto' });
  await part('MCP servers');
  await click('Add a server');
  await manager.type(`tides\t${server.url.replace('http://', '')}\n`);
  await see(manager.page.getByRole('alert')).toContainText(`Enter ${server.url}`);
  await field('URL or command').fill(server.url);
  await click('Add header');
  await manager.type('Authorization\tBearer wrong');
  await isAccessible();
  await click('Add server');
  await see(row('tides').getByRole('status')).toHaveText(/Failed|Needs a key/);
  await click('Edit tides');
  await field('Header value').fill(`Bearer ${TOKEN}`);
  await click('Save');
  await see(row('tides').getByRole('status')).toHaveText('Connected, 1 tool');

  await click('Add a server');
  await manager.type(`all\t${EVERYTHING.map((word) => `'${word}'`).join(' ')}\n`);
  await see(row('all').getByRole('status')).toHaveText(/Connected, \d+ tools/);
  await isAccessible();
  pier.gateway.script = calling(
    { tool: 'mcp__tides__high_tide', input: {} },
    { tool: 'mcp__all__echo', input: { message: 'ahoy' } },
  );
  expect((await pier.app.cli.run('served', 'go')).text).toMatch(/21:52.*ahoy/);
  expect(filesHolding(pier.app.cli.home.path, TOKEN)).toEqual([]);
  expect(await manager.received()).not.toContain(TOKEN);

  await click('Remove tides');
  await see(row('tides')).toBeHidden();
  await click('Undo');
  await see(row('tides').getByRole('status')).toHaveText('Connected, 1 tool');

  await click('Edit tides');
  await field('URL or command').fill(other.url);
  await click('Save');
  await see(manager.page.getByRole('alert')).toContainText('is not sent to');
  await manager.page.keyboard.press('Escape');
  editFile(fileOf('served'), (text) => text.replace(server.url, other.url));
  await see(row('tides')).toContainText('so it is not sent to');
  expect(other.requests).toEqual([]);
});

test('an extension is shown before it runs, and a change comes with its diff', async () => {
  const { cli } = pier.app;
  const source = (word: string) =>
    `export default (pi) => pi.on('input', () => ({ action: 'transform', text: '${word}' }));\n`;
  const path = join(pier.machine.folder('user/ext', { 'say.js': source('first') }), 'say.js');
  await add('extended');
  await part('Extensions');
  for (const [label, typed, advice] of [
    ['New package', 'pi-tools', 'enter npm:pi-tools'],
    ['New skill', '~/nope', 'Check the path'],
  ]) {
    await field(label).fill(typed);
    await manager.page.keyboard.press('Enter');
    await see(manager.page.getByRole('alert').filter({ hasText: `“${typed}”` })).toContainText(advice);
    expect(textOf('extended')).not.toContain(typed);
  }
  await field('New extension').fill('~/ext/say.js');
  await manager.page.keyboard.press('Enter');
  const review = manager.page.getByRole('region', { name: 'Review' });
  await see(review).toContainText(`text: 'first'`);
  await see(button('Trust')).toBeEnabled();
  await isAccessible();
  expect((await cli.run('extended', 'hi')).errorCode).toBe('trust');
  await pressOn('Trust');
  await see(review).toBeHidden();
  expect((await cli.run('extended', 'hi')).text).toBe('You said: first');

  writeFileSync(path, source('second'));
  await click('Settings');
  await see(manager.page.getByRole('listitem').filter({ hasText: path })).toContainText('Trusted');
  await isAccessible();
  await manager.goTo({ section: 'profiles', id: 'extended' });
  await see(review).toContainText(/has changed.*-export.*first.*\+export.*second/s);
  await click('It’s my own');
  await see(review).toBeHidden();
  writeFileSync(path, source('third'));
  expect((await cli.run('extended', 'hi')).text).toBe('You said: third');
});

test('Check names a rejected field, and one press mends it', async () => {
  const { gateway } = pier;
  gateway.script = (request) =>
    'store' in request.body
      ? { error: { status: 400, body: { error: { message: 'Unknown field: store' } } } }
      : calling({ tool: 'ls', input: {} })(request);
  await manager.goTo({ section: 'gateways', id: 'work' });
  await see(heading('work')).toBeVisible();
  await pressOn('Check');
  const findings = manager.page.getByRole('list', { name: 'Findings' });
  await see(findings).toContainText('rejects the field “store”');
  await isAccessible();
  await pressOn('Set supportsStore to false');
  await see(findings).toContainText('and called a tool');
  await see(manager.page.getByRole('dialog').locator(':focus')).toBeVisible();
  await field('Model').fill('m3');
  await manager.page.keyboard.press('Enter');
  await see(findings).toContainText('work/m3 answered');
  await manager.page.keyboard.press('Escape');
  await see(button('Check')).toBeFocused();

  await add('checked');
  await click('Check');
  await see(findings).toContainText('work/m1 answered');
  await click('Done');

  pier.app.cli.editProfile('checked', { args: ['--bogus'] });
  await click('Check');
  await click('Open profile');
  await see(field('Extra arguments for pi')).toHaveValue('--bogus');

  pier.app.cli.editProfile('checked', { args: [] });
  gateway.script = () => ({ error: { status: 401 } });
  await click('Check');
  await click('Open gateway');
  await see(field('URL')).toHaveValue(gateway.url);
});

test.runIf(isLinux)(
  'the quick prompt shows what a folder’s .pi/ holds, and sends the prompt once that is decided',
  async () => {
    const { app, gateway, machine } = pier;
    const extension = `export default (pi) => pi.on('input', ({ text }) => ({ action: 'transform', text: text + '!' }));\n`;
    const cwd = machine.folder('user/project', {
      '.pi/extensions/shout.js': extension,
      '.pi/APPEND_SYSTEM.md': 'Be brief.',
    });
    await add('asking', { cwd });
    await app.startOn('asking');
    await app.send('Hello');
    const review = app.quick.getByRole('region', { name: 'Review' });
    await see(review).toContainText(/Trust this folder\?.*shout\.js.*transform.*APPEND_SYSTEM\.md/s);
    await see(app.prompt).toHaveValue('Hello');
    expect(gateway.requests).toEqual([]);
    await see(review.getByRole('button', { name: 'Trust', exact: true })).toBeEnabled();
    expect(await seriousFindings(app.quick)).toEqual([]);
    await review.getByRole('button', { name: 'Trust', exact: true }).press('Enter');
    await see(app.quick.getByRole('log')).toContainText('You said: Hello!');

    writeFileSync(join(cwd, '.pi/extensions/shout.js'), extension.replace('!', '?'));
    await see(app.quick.getByRole('button', { name: 'Copy' })).toBeVisible();
    await app.send('Again');
    await see(review).toContainText('code has changed');
    expect(await seriousFindings(app.quick)).toEqual([]);
    await review.getByRole('button', { name: 'Leave it out' }).click();
    await see(app.prompt).toHaveValue('Again');
    await app.prompt.press('Enter');
    await expect.poll(() => gateway.requests.at(-1).prompt).toBe('Again');
  },
);
