import type { Page } from '@playwright/test';
import { beforeAll } from 'vitest';
import type { Place } from '../../shared/place.ts';
import { type ListedPart, tabOf } from '../../shared/profile-parts.ts';
import type { App } from './app.ts';

/** For one test file: the manager's window, the usual ways to act in it, and all that it has been sent. */
export function useManager(pier: { app: App }) {
  const manager = {
    page: undefined as Page,
    button: (name: string | RegExp) => manager.page.getByRole('button', { name, exact: true }),
    click: (name: string | RegExp) => manager.button(name).click(),
    field: (label: string) => manager.page.getByLabel(label, { exact: true }),
    tab: (name: string) => manager.page.getByRole('tab', { name }).click(),
    received: async () => JSON.stringify(await manager.page.evaluate(() => window.received)),

    /** Opens a part of the profile that is shown, from its tab's list. */
    async part(name: ListedPart) {
      await manager.tab(tabOf(name));
      await manager.click(new RegExp(`^${name} `));
    },

    async goTo(place: Place) {
      const { client, close } = await pier.app.cli.link();
      await client.call('manager.open', { place }).finally(close);
    },

    /** Presses Tab until the focus is on what has this role and name. */
    async tabTo(role: Parameters<Page['getByRole']>[0], name: string | RegExp) {
      const target = manager.page.getByRole(role, { name, exact: true }).and(manager.page.locator(':enabled, a'));
      await target.waitFor();
      for (let presses = 0; presses < 80; presses++) {
        if (await target.evaluate((element) => element === document.activeElement)) return;
        await manager.page.keyboard.press('Tab');
      }
      throw new Error(`The keyboard cannot reach the ${role} “${name}”.`);
    },

    /** Types as a user would, where a tab is the key that leads to the next field. */
    async type(text: string) {
      for (const part of text.split(/(\t)/))
        await manager.page.keyboard[part === '\t' ? 'press' : 'type'](part === '\t' ? 'Tab' : part);
    },

    async pressOn(name: string | RegExp) {
      await manager.tabTo('button', name);
      await manager.page.keyboard.press('Enter');
    },
  };
  beforeAll(async () => {
    manager.page = await pier.app.openManager();
    await manager.page.evaluate(() => {
      window.received = [];
      window.pier.listen((message) => window.received.push(message));
    });
  });
  return manager;
}
