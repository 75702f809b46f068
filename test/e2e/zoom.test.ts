import type { Page } from '@playwright/test';
import { beforeAll, expect, test } from 'vitest';
import { type Place, SECTIONS } from '../../shared/place.ts';
import { App } from '../support/app.ts';
import { seriousFindings } from '../support/axe.ts';
import { bash, calling } from '../support/gateway.ts';
import { addRequests } from '../support/ledger.ts';
import { useManager } from '../support/manager.ts';
import { Session } from '../support/sessions.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const NAME = 'customer-support-escalations-emea';
const TITLE = 'Why is the build of the very large repository so slow on Tuesdays?';
const STEPS_TO_200 = [110, 125, 150, 175, 200];

const pier = useWindowedPier();
const manager = useManager(pier);

beforeAll(async () => {
  const { cli } = pier.app;
  const cwd = await cli.addProfile(NAME, pier.gateway.url);
  cli.editProfile(NAME, { budget: { daily_cost: 100, daily_tokens: 9_000_000 } });
  await cli.json(['schedule', 'add', NAME, '--every', '86400', TITLE]);
  new Session(cwd, `${NAME}/m1`).turn(TITLE, `See ${cwd}.`).write(cli.home.sessionFile(NAME, 'slow'));
  const request = { at: Date.now(), profile: NAME, model: `${NAME}/m1` };
  addRequests(cli.home.usage, [request, { ...request, cost: null }]);
  await cli.json(['list', 'conversations']);
  await pier.app.inMain(({ BrowserWindow }) => {
    const window = BrowserWindow.getAllWindows().find((window) => !window.isAlwaysOnTop());
    const [width, height] = window.getMinimumSize();
    window.setSize(width, height);
  });
  await manager.page.waitForFunction(() => innerWidth <= 820);
});

const zoomOf = (page: Page) => page.evaluate(() => Math.round((outerWidth / innerWidth) * 20) * 5);

/** What scrolls sideways, or lies past the window's edge with no way to scroll to it. A row of tabs may scroll. */
function overflowing(page: Page) {
  return page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll('body, main, main *, nav, dialog, dialog *')]
      .filter((element) => {
        const isFrame = element.matches('html, body, main, nav, dialog');
        const scrolls = getComputedStyle(element).overflowY === 'auto';
        if (isFrame && !scrolls && element.scrollHeight > element.clientHeight + 1) return true;
        const mustFit = isFrame || (scrolls && !element.matches('[role=tablist], pre'));
        return mustFit && element.scrollWidth > element.clientWidth + 1;
      })
      .map((element) => `<${element.localName}> ${element.textContent.slice(0, 60)}`),
  );
}

async function overflowOnEveryPage() {
  const { page } = manager;
  const { client, close } = await pier.app.cli.link();
  const [[install], [schedule]] = await Promise.all([client.read('installs'), client.read('schedules')]).finally(close);
  const ids = { conversations: 'slow', profiles: NAME, gateways: NAME, installs: install.id, schedules: schedule.id };
  const places: Place[] = SECTIONS.flatMap((section) => [
    { section },
    ...(ids[section] ? [{ section, id: ids[section] }] : []),
    ...(['conversations', 'usage', 'settings'].includes(section) ? [] : [{ section, id: '+' }]),
  ]);
  const found: string[] = [];
  const look = async (where: string) => {
    await see(page.getByRole('status').filter({ hasText: /^(Loading|Reading|Adding up)/ })).toHaveCount(0);
    found.push(...(await overflowing(page)).map((what) => `${where}: ${what}`));
  };
  await manager.goTo({ section: 'settings' }); // Only a change of place is sent to the page.
  for (const place of places) {
    await manager.goTo(place);
    await page.waitForFunction(
      (sent) => JSON.stringify(window.received.splice(0)).includes(sent),
      JSON.stringify(place),
    );
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await see(page.locator('nav [aria-current=page]')).toHaveText(new RegExp(place.section, 'i'));
    await look(`${place.section}/${place.id ?? ''}`);
    for (const tab of place.id ? await page.getByRole('tab').all() : []) {
      await tab.click();
      await look(`${place.section}/${await tab.textContent()}`);
    }
  }
  return found;
}

test('no page of the manager overflows at its smallest size', async () => {
  expect(await overflowOnEveryPage()).toEqual([]);
});

test('the usual keys zoom to 200%, where no page overflows either', async () => {
  const { page } = manager;
  await manager.goTo({ section: 'settings' });
  for (const [index, zoom] of STEPS_TO_200.entries()) {
    await page.keyboard.press(index % 2 ? 'ControlOrMeta+=' : 'ControlOrMeta+Shift++');
    await see(manager.field('Zoom')).toHaveValue(String(zoom));
  }
  await expect.poll(() => zoomOf(page)).toBe(200);
  expect(await overflowOnEveryPage()).toEqual([]);
});

test('at 200% the keyboard leads from a list to its detail and back, and a turn can be approved', async () => {
  const { page } = manager;
  const row = page.locator('[data-row]');
  await manager.goTo({ section: 'conversations' });
  await manager.pressOn(new RegExp(`^${TITLE}`));
  await see(row).toBeHidden();
  await manager.pressOn('Back to conversations');
  await see(row).toBeFocused();
  await page.keyboard.press('Enter');

  pier.gateway.script = calling(bash('echo one && echo two'));
  await manager.field('Prompt').fill('Look');
  await page.keyboard.press('Enter');
  await see(manager.button('Allow')).toBeEnabled();
  await see(manager.button('Allow')).toBeInViewport({ ratio: 1 });
  await see(page.getByRole('region', { name: 'Approval' }).locator('pre')).toBeInViewport({ ratio: 1 });
  expect([await overflowing(page), await seriousFindings(page)]).toEqual([[], []]);
  await manager.click('Allow');
  await see(manager.button('Copy')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+f');
  await see(manager.field('Search conversations')).toBeFocused();
});

test('at 200% a failure scrolls into view each time, and an offer to undo covers nothing', async () => {
  const { page } = manager;
  const alert = page.getByRole('alert');
  await manager.goTo({ section: 'bundles', id: '+' });
  for (const text of ['one', 'another']) {
    await page.getByRole('heading', { name: 'Drop a bundle here' }).scrollIntoViewIfNeeded();
    await manager.field('URL, link or JSON').fill(text);
    await page.keyboard.press('Enter');
    await see(alert).toBeInViewport({ ratio: 1 });
  }

  const { conversation } = await pier.app.cli.run(NAME, 'Spare');
  await manager.goTo({ section: 'conversations', id: conversation });
  await manager.click('Conversation actions');
  await page.getByText('Delete', { exact: true }).click();
  await see(manager.button('Undo')).toBeInViewport({ ratio: 1 });
  await manager.goTo({ section: 'conversations', id: 'slow' });
  await manager.button('Copy').click({ trial: true, timeout: 30_000 }); // It fails on a button that is covered.
  expect(await overflowing(page)).toEqual([]);
});

test('the zoom outlasts a restart, and the quick prompt’s window follows it', async () => {
  await pier.app.quit();
  pier.app = await App.launch(pier.machine);
  const { quick } = pier.app;
  await pier.app.showQuick();
  await expect.poll(() => zoomOf(quick)).toBe(200);
  await expect.poll(() => quick.evaluate(() => outerWidth > 1000 && innerHeight < 110)).toBe(true);
  await expect.poll(() => overflowing(quick)).toEqual([]);
  await quick.keyboard.press('ControlOrMeta+0');
  await expect.poll(() => quick.evaluate(() => [outerWidth, innerWidth])).toEqual([720, 720]);
});
