// Timing inside a page, by the browser's own clock and with the same code for every contender.
import type { Page } from '@playwright/test';

export const now = () => performance.timeOrigin + performance.now();

/** Runs in the page. It reads only what has changed, so a large page does not pay for being watched. */
export function install() {
  if (window.stopwatch) return;
  const clock = (time = performance.now()) => Date.now() - (performance.now() - time);
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(clock()))));
  const shown = (text: string) =>
    new Promise((done) => {
      const observer = new MutationObserver((changes) => {
        const nodes = changes.flatMap(({ type, target, addedNodes }) =>
          type === 'childList' ? [...addedNodes] : target,
        );
        if (!nodes.some((node) => node.textContent.includes(text))) return;
        observer.disconnect();
        done(drawn());
      });
      observer.observe(document, { subtree: true, childList: true, characterData: true });
    });
  window.stopwatch = { drawn, shown };
  for (const type of ['keydown', 'click', 'input'])
    window.addEventListener(
      type,
      ({ timeStamp }) => Object.assign(window.stopwatch, { [type]: clock(timeStamp) }),
      true,
    );
}

/** When the page last had such an event, by the stamp that the browser gave it. */
export const timeOf = (page: Page, type: 'keydown' | 'click' | 'input') =>
  page.evaluate((type) => window.stopwatch[type] as number, type);

/** When the frame was drawn that first showed the text after `act`. */
export async function whenShown(page: Page, text: string, act: () => Promise<unknown>) {
  await page.evaluate(install);
  await page.evaluate((text) => void Object.assign(window, { awaited: window.stopwatch.shown(text) }), text);
  await act();
  return page.evaluate(() => window.awaited as Promise<number>);
}

/** The durations of the page's tasks of over 50 ms. */
export async function longTasks(page: Page, work: () => Promise<unknown>) {
  await page.evaluate(() => {
    window.tasks = [];
    new PerformanceObserver((list) => window.tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    });
  });
  await work();
  const durations: number[] = await page.evaluate(() => window.tasks.splice(0));
  await page.evaluate(() => {
    setTimeout(() => {
      for (const end = performance.now() + 60; performance.now() < end;);
    });
  });
  await page.waitForFunction(() => window.tasks.length > 0); // Or the observer would have missed the others too.
  return durations;
}
