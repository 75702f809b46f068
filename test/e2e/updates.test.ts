import { afterAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { App } from '../support/app.ts';
import { seriousFindings } from '../support/axe.ts';
import { useManager } from '../support/manager.ts';
import { ReleaseFeed } from '../support/release-feed.ts';
import { see, useWindowedPier } from '../support/windowed.ts';

const feed = new ReleaseFeed();
const pier = useWindowedPier({
  async prepare(machine) {
    await feed.listen();
    machine.env.PIER_RELEASE_FEED = feed.url;
  },
});
const manager = useManager(pier);
afterAll(() => feed.close());

test('a newer Pier shows in Settings and the tray as a link, and the feed learns nothing of the user', async () => {
  const { app } = pier;
  const { page } = manager;
  await app.inMain(({ shell, Tray }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
    const { setContextMenu } = Tray.prototype;
    Tray.prototype.setContextMenu = function (menu) {
      setContextMenu.call(this, menu);
      globalThis.offer = menu.items.find(({ label }) => label.startsWith('Get Pier'));
    };
  });
  const offered = () => app.inMain(() => globalThis.offer?.label);
  await manager.goTo({ section: 'settings' });

  feed.answer = (response) => response.writeHead(302, { location: feed.url.replace('127.0.0.1', 'localhost') }).end();
  await manager.pressOn('Check now');
  await see(page.getByRole('alert')).toContainText('redirects to http://localhost');
  feed.publish(`v${manifest.version}`);
  await manager.pressOn('Check now');
  await see(page.getByText('Pier is up to date.')).toBeVisible();
  await see(page.getByRole('alert')).toHaveCount(0);

  const link = feed.publish('v99.1.0');
  await manager.pressOn('Check now');
  await see(page.getByText('Pier 99.1.0 is available.')).toBeVisible();
  await expect.poll(offered).toBe('Get Pier 99.1.0…');
  expect(await seriousFindings(page)).toEqual([]);
  await app.inMain(() => void globalThis.offer.click());
  await manager.tabTo('link', /^Get it from/);
  await page.keyboard.press('Enter');
  await expect.poll(() => app.inMain(() => globalThis.opened.join())).toBe(`${link},${link}`);

  await page.getByRole('switch', { name: 'Tell me of new Pier versions' }).press('Space');
  await expect.poll(offered).toBeUndefined();

  expect(feed.requests.map(({ url }) => url)).toEqual(['/latest', '/latest', '/latest']);
  const told = Object.entries(feed.requests[2].headers).filter(
    ([name]) => !/^(host|connection|priority|accept-encoding|sec-fetch-\w+)$/.test(name),
  );
  expect(Object.fromEntries(told)).toEqual({
    accept: 'application/json',
    'accept-language': '*',
    'user-agent': 'Pier',
  });
});

test('with no feed there is no setting, and what a feed once said is not shown', async () => {
  await manager.page.getByRole('switch', { name: 'Tell me of new Pier versions' }).press('Space');
  await pier.app.quit();
  pier.machine.env.PIER_RELEASE_FEED = '';
  pier.app = await App.launch(pier.machine);
  const page = await pier.app.openManager();
  await manager.goTo({ section: 'settings' });
  await see(page.getByRole('switch', { name: 'Start at login' })).toBeVisible();
  await see(page.getByText(/new Pier versions|99\.1\.0/)).toHaveCount(0);
});
