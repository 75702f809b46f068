import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { editFile, filesHolding } from '../support/files.ts';
import { isLinux } from '../support/machine.ts';
import { useManager } from '../support/manager.ts';
import { startMcpServer } from '../support/mcp.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const TOKEN = 'docs-token-0123456789';
const [server, other] = [await startMcpServer(TOKEN), await startMcpServer(TOKEN)];
afterAll(() => [server, other].forEach(({ close }) => void close()));

const servers = {
  docs: { url: server.url, headers: { Authorization: 'Bearer $DOCS_TOKEN' } },
  db: {
    enabled: false,
    command: 'true',
    cwd: '~/db',
    env: { DB: 'pg://u:loose-secret@db', MAX_TOKENS: '4096', KEY: '' },
  },
  argued: { command: 'true', args: ['--api-key', 'loose-secret'] },
  queried: { url: `${server.url}?apiKey=loose-secret` },
};

const pier = useWindowedPier({
  background: false,
  async prepare(machine, gateway) {
    machine.env.DOCS_TOKEN = TOKEN;
    const mine = { baseUrl: gateway.url, api: 'openai-completions', apiKey: 'mine-0123', models: [{ id: 'm1' }] };
    machine.folder('user/.pi/agent', {
      'models.json': JSON.stringify({ providers: { mine } }),
      'settings.json': '{"defaultProvider": "mine", "defaultModel": "m1", "search": {"apiKey": "loose-secret"}}',
      'mcp.json': JSON.stringify({ mcpServers: servers }),
    });
  },
});
const manager = useManager(pier);

test.runIf(isLinux)('adoption takes only what its review showed, and writes no secret to a file', async () => {
  const { cli } = pier.app;
  const dialog = manager.page.getByRole('dialog');
  await manager.pressOn('Review…');
  await see(dialog).toContainText(
    /Bearer \$DOCS_TOKEN.*runs true in '~\/db'; DB copied to the keychain; MAX_TOKENS=4096/s,
  );
  await see(dialog).toContainText(/“argued” is left out.*“queried” is left out.*without search\.apiKey/s);

  const late = { enabled: false, command: 'true', args: ['late'] };
  pier.machine.folder('user/.pi/agent', { 'mcp.json': JSON.stringify({ mcpServers: { ...servers, late } }) });
  await manager.pressOn('Use it');
  await see(dialog).toContainText(/late: runs true late.*changed while you were looking/s);
  expect(await cli.json(['list', 'gateways'])).toEqual([]);

  await manager.pressOn('Use it');
  await see(manager.field('Model')).toHaveValue('mine/m1');
  expect((await cli.run('pi', 'hi')).status).toBe('completed');
  expect(readFileSync(cli.home.profileFile('pi'), 'utf8')).toContain('MAX_TOKENS = "4096"');
  expect(filesHolding(cli.home.path, 'loose-secret')).toEqual([]);
  expect(await manager.received()).not.toContain('loose-secret');
});

test.runIf(isLinux)('a variable follows a URL that was changed in the file only after Allow', async () => {
  const status = manager.page
    .getByRole('listitem')
    .filter({ has: manager.field('Use docs') })
    .getByRole('status');
  const allow = `Allow Authorization for ${new URL(other.url).origin}`;
  await manager.part('MCP servers');
  editFile(pier.app.cli.home.profileFile('pi'), (text) => text.replace(server.url, other.url));
  await see(manager.button(allow)).toBeVisible();
  await manager.field('Use docs').click();
  await see(status).toHaveText('Off');
  await manager.field('Use docs').click();
  await see(status).toHaveText(/Failed|Needs a key/);
  expect(other.requests).toEqual([]);
  expect(await seriousFindings(manager.page)).toEqual([]);

  await manager.pressOn(allow);
  await see(status).toHaveText('Connected, 1 tool');
  await see(manager.button(allow)).toBeHidden();
});
