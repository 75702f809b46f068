import { expect, onTestFinished, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { conversationIn } from '../support/conversation.ts';
import { calling } from '../support/gateway.ts';
import { useManager } from '../support/manager.ts';
import { BRIEF, startWorkspaceServer } from '../support/mcp.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const KEY = 'window-key-0123456789';
const pier = useWindowedPier();
const manager = useManager(pier);

test('a server is bridged from its dialog, fails visibly, and serves an open conversation once reconnected', async () => {
  const { page, click, pressOn } = manager;
  const { cli } = pier.app;
  const server = await startWorkspaceServer(KEY);
  onTestFinished(server.close);
  server.fault = 'scope';
  await cli.addProfile('work', pier.gateway.url);
  await manager.goTo({ section: 'profiles', id: 'work/MCP servers' });
  await click('Add a server');
  await manager.type(`erebine\t${server.url}`);
  await click('Add header');
  await manager.type(`Authorization\tBearer ${KEY}`);
  for (const name of [/Connect through Pier/, /Run read-only tools/])
    await page.getByRole('checkbox', { name }).check();
  expect(await seriousFindings(page)).toEqual([]);
  await click('Add server');
  await see(page.getByRole('alert')).toContainText('Create a key with that scope');
  expect(await seriousFindings(page)).toEqual([]);

  const { conversation } = await cli.run('work', 'hello');
  const { log, prompt, send } = conversationIn(() => page);
  await manager.goTo({ section: 'conversations', id: conversation });
  await see(log()).toContainText('lacks a scope');
  server.fault = undefined;
  await pressOn('Reconnect');
  await see(log()).toContainText('Connected.');

  await prompt().fill('/erebine:on');
  await see(page.getByRole('option', { name: /erebine:onboard.*<topic>/ })).toBeVisible();
  pier.gateway.script = calling({ tool: 'erebine_intelligence_brief', input: {} });
  await send('/erebine:onboard semantic routing');
  await see(log()).toContainText(BRIEF);
  await see(log()).toContainText('Run onboard for semantic routing.');

  await manager.goTo({ section: 'profiles', id: 'work/MCP servers' });
  await see(page.getByText('Connected, 5 tools, 3 prompts, 2 resources')).toBeVisible();
  await pressOn('Reconnect erebine');
  await see.poll(() => server.count('DELETE')).toBe(1);
  expect(await manager.received()).not.toContain(KEY);
});
