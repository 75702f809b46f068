import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { filesHolding } from '../support/files.ts';
import { bash, calling } from '../support/gateway.ts';
import { isLinux } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { startMcpServer } from '../support/mcp.ts';
import { SIGN_IN_CODE, startSubscription } from '../support/subscription.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const [KEY, TOKEN] = ['own-pi-key-0123456789', 'own-mcp-token-0123456789'];
let vendor: Awaited<ReturnType<typeof startSubscription>>;
let server: Awaited<ReturnType<typeof startMcpServer>>;
let own: string;

const adding = (word: string) =>
  `export default (pi) => pi.on('input', ({ text }) => ({ action: 'transform', text: text + ' ${word}' }));`;

const pier = useWindowedPier({
  background: false,
  async prepare(machine, gateway) {
    [vendor, server] = await Promise.all([startSubscription(gateway.url), startMcpServer(TOKEN)]);
    const bin = machine.folder('bin', { 'xdg-open': `#!/bin/sh\necho "$1" >> '${join(machine.root, 'opened')}'\n` });
    chmodSync(join(bin, 'xdg-open'), 0o755);
    machine.env.PATH = [bin, machine.env.PATH].join(delimiter);
    const project = machine.folder('user/project', { '.pi/APPEND_SYSTEM.md': 'PROJECT RULE' });
    own = machine.folder('user/.pi/agent', {
      'settings.json': JSON.stringify({
        lastChangelogVersion: '1.11.0',
        defaultProvider: 'mine',
        defaultModel: 'm2',
        shellCommandPrefix: 'export FROM_PREFIX=yes',
        packages: ['npm:kit'],
        extensions: ['-extensions/off.js'],
      }),
      'models.json': `\uFEFF{\r\n// Mine\r\n"providers": ${JSON.stringify({
        mine: { baseUrl: gateway.url, api: 'openai-completions', apiKey: KEY, models: [{ id: 'm1' }, { id: 'm2' }] },
        torn: { models: [{ id: 'x' }] },
      })},\r\n}`,
      'auth.json': '{}',
      'mcp.json': JSON.stringify({
        mcpServers: { tides: { url: server.url, exposure: 'direct', headers: { Authorization: `Bearer ${TOKEN}` } } },
      }),
      'trust.json': JSON.stringify({ [project]: true }),
      'AGENTS.md': 'GLOBAL RULE',
      'extensions/harbour.js': vendor.extension,
      'extensions/off.js': adding('off'),
      'npm/node_modules/kit/package.json': '{"name": "kit", "version": "1.0.0"}',
      'npm/node_modules/kit/extensions/kit.js': adding('kit'),
      'skills/knots/SKILL.md': '---\nname: knots\ndescription: Ties knots\n---\n',
      'prompts/greet.md': 'Greet them',
    });
  },
});
const manager = useManager(pier);
const { click, field, pressOn } = manager;
afterAll(() => [vendor, server].forEach(({ close }) => void close()));

const snapshot = () =>
  readdirSync(own, { recursive: true }).map((name) => `${name} ${statSync(join(own, name)).mtimeMs}`);
const dialog = () => manager.page.getByRole('dialog');

test('first run offers each way in, and does nothing unasked', async () => {
  await see(manager.page.getByRole('region')).toHaveText([
    /Your pi set-up/,
    /A URL and a key/,
    /A bundle/,
    /A subscription/,
    /Local servers/,
    /Take the Tour/,
  ]);
  expect(await seriousFindings(manager.page)).toEqual([]);
  expect(await pier.app.cli.json(['list', 'gateways'])).toEqual([]);
  expect([pier.gateway.requests, server.requests, vendor.grants]).toEqual([[], [], []]);
});

test.runIf(isLinux)('pi’s own subscriptions are listed, and a sign-in can be cancelled', async () => {
  await pressOn('Sign in…');
  await see(dialog()).toContainText(/Your profiles share.*Claude Pro\/Max.*GitHub Copilot/s);
  expect(await seriousFindings(manager.page)).toEqual([]);
  await pressOn('Sign in to GitHub Copilot');
  await see(dialog().getByLabel(/GitHub Enterprise/)).toBeFocused(); // Its first step needs no network.
  await pressOn('Cancel');
  await see(dialog()).toContainText('Your profiles share');
  await manager.page.keyboard.press('Escape');
  await expect.poll(() => pier.app.cli.processes('(errand)')).toEqual([]);
  expect(await pier.app.cli.json(['list', 'gateways'])).toEqual([]);
});

test.runIf(isLinux)(
  'after one review, the user’s pi is followed live and left untouched, and its keys are in the keychain',
  async () => {
    const { gateway, machine } = pier;
    const { cli } = pier.app;
    const before = snapshot();
    await pressOn('Review…');
    await see(dialog()).toContainText(
      /harbour\.js.*npm:kit.*knots.*\/greet.*AGENTS\.md.*1 folder.*mine at 127.*copied to the keychain.*tides/s,
    );
    await see(dialog()).not.toContainText('off.js');
    expect(await seriousFindings(manager.page)).toEqual([]);
    await pressOn('Use it');
    await see(dialog()).toContainText('“torn” is left out');
    await pressOn('Done');
    await see(field('Model')).toHaveValue('mine/m2');

    gateway.script = calling(bash('echo $FROM_PREFIX $ELECTRON_RUN_AS_NODE'), {
      tool: 'mcp__tides__high_tide',
      input: {},
    });
    const run = () => cli.run('pi', '/greet', '--cwd', join(machine.home, 'project'), '--permissions', 'auto');
    expect(JSON.parse((await run()).text)).toEqual(['yes\n', 'High tide is at 21:52.']);
    const [{ headers, body, prompt }] = gateway.requests;
    expect([headers.authorization, prompt]).toEqual([`Bearer ${KEY}`, 'Greet them']);
    expect(body.messages[0].content).toMatch(/PROJECT RULE.*GLOBAL RULE.*Ties knots/s);
    expect(snapshot()).toEqual(before);
    expect([KEY, TOKEN].flatMap((secret) => filesHolding(cli.home.path, secret))).toEqual([]);
    expect(await manager.received()).not.toMatch(new RegExp(`${KEY}|${TOKEN}`));

    machine.folder('user/.pi/agent', {
      'extensions/later.js': adding('later'),
      'AGENTS.md': 'NEWER RULE',
      'trust.json': '{}',
    });
    await cli.run('pi', 'Hello', '--cwd', join(machine.home, 'project'));
    expect(gateway.requests.at(-1).prompt).toBe('Hello later kit');
    expect(gateway.requests.at(-1).body.messages[0].content).toContain('NEWER RULE');
    expect(gateway.requests.at(-1).body.messages[0].content).not.toContain('PROJECT RULE');
  },
);

test.runIf(isLinux)('a sign-in runs through pi’s own flow, becomes a gateway, and can be ended', async () => {
  const { gateway, machine } = pier;
  const { cli } = pier.app;
  const signIn = async (code: string) => {
    await pressOn('Sign in to Harbour Plus');
    await see(field('Paste the code')).toBeFocused();
    expect(await seriousFindings(manager.page)).toEqual([]);
    await manager.page.keyboard.type(`${code}\n`);
  };
  await manager.part('Sign-ins');
  await click('Sign in…');
  await see(dialog()).toContainText('your own pi’s sign-ins');
  await signIn('mistyped');
  await see(dialog().getByRole('alert')).toContainText(/The sign-in failed.*invalid_grant/);
  await signIn(SIGN_IN_CODE);
  await see(dialog().getByRole('listitem').filter({ hasText: 'Harbour Plus' })).toContainText('Signed in');
  expect(readFileSync(join(machine.root, 'opened'), 'utf8')).toContain(`${vendor.origin}/authorize`);

  await cli.run('pi', 'hi', '--model', 'harbour/tug');
  expect(gateway.requests.at(-1).headers.authorization).toBe('Bearer access-1');
  expect(await manager.received()).not.toMatch(/access-1|refresh-1/);
  expect(readFileSync(join(own, 'auth.json'), 'utf8')).toContain('refresh-1');

  await pressOn('Sign out of Harbour Plus');
  await see(manager.button('Sign in to Harbour Plus')).toHaveText('Sign in');
  expect((await cli.run('pi', 'hi', '--model', 'harbour/tug')).error).toContain('is not signed in to “harbour”');
});
