import { expect, test } from 'vitest';
import { seriousFindings } from '../support/axe.ts';
import { conversationIn, setModels } from '../support/conversation.ts';
import { useManager } from '../support/manager.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const pier = useWindowedPier();
const manager = useManager(pier);
const chat = conversationIn(() => manager.page);

test('fallbacks and a budget are set in the editor, and a conversation shows both at work', async () => {
  const { app, gateway } = pier;
  const { page } = manager;
  await app.cli.addProfile('p', gateway.url);
  setModels(app.cli, 'p', [{ id: 'm1' }, { id: 'm2' }, { id: 'm3' }]);

  await manager.goTo({ section: 'profiles', id: 'p/Models' });
  for (const model of ['p/m2', 'p/m3']) {
    await manager.field('Fallback models').click();
    await page.getByRole('option', { name: model }).click();
  }
  await manager.pressOn('Move p/m3 up');
  await manager.pressOn('Save');
  await see(page.getByText('Saved', { exact: true })).toBeVisible();
  expect(await seriousFindings(page)).toEqual([]);

  await manager.part('Budget');
  await manager.tabTo('spinbutton', 'Dollars a day');
  await manager.type('5\t10');
  await see(page.getByText('A cost limit cannot count p/m1, p/m3 or p/m2')).toBeVisible();
  await manager.pressOn('Save');
  await see(page.getByText('0 of 10 tokens today')).toBeVisible();

  gateway.script = ({ body }) => (body.model === 'm1' ? { error: { status: 429 } } : { text: 'word '.repeat(8) });
  const { conversation, model } = await app.cli.run('p', 'hi');
  expect(model).toBe('p/m3');
  await see(page.getByText('8 of 10 tokens today')).toBeVisible();
  expect(await seriousFindings(page)).toEqual([]);

  await manager.goTo({ section: 'conversations', id: conversation });
  await see(chat.log()).toContainText('p/m1 is rate-limited. p/m3 takes over.');
  await chat.send('more');
  await see(chat.log().getByText('0 in · 8 out')).toHaveCount(2);
  await see(chat.log().getByText('has used 8 tokens today')).toHaveCount(1);
  gateway.requests.length = 0;
  for (const [index, prompt] of ['too much', '/compact '].entries()) {
    await chat.prompt().fill(prompt);
    await chat.prompt().press('Enter');
    await see(chat.log().getByText('has used 16 tokens today')).toHaveCount(index + 1);
    await see(chat.prompt()).toHaveValue(new RegExp(prompt.trim()));
  }
  expect(gateway.requests).toEqual([]);

  await manager.goTo({ section: 'usage' });
  await see(page.getByRole('table', { name: 'Daily budgets' })).toContainText(
    '16 of 10 tokens today, so it has stopped',
  );
  expect(await seriousFindings(page)).toEqual([]);

  await manager.goTo({ section: 'profiles', id: 'p' });
  await manager.click('Rename profile');
  await manager.field('Name').fill('q');
  await manager.click('Rename');
  await see(page.getByRole('heading', { name: 'q', exact: true })).toBeVisible();
  expect((await app.cli.run('q', 'hi')).error).toContain('“q” has used 16 tokens today');
});
