// Listing and searching 5,000 conversations, in a program that has seen them before and has just started again.
import type { Gateway } from '../../support/gateway.ts';
import type { Machine } from '../../support/machine.ts';
import { quiet } from '../support/processes.ts';
import { writeUsualConversation } from './data.ts';
import type { FrontEnd, Running } from './front-ends.ts';
import { install, now, timeOf, whenShown } from './stopwatch.ts';
import { printRatio } from './table.ts';

const CONVERSATIONS = 5000;
const STARTS = 3;
/** pi-web searches only the newest 500. */
const AGES = [111, 222, 333];

async function timeList({ program, openList }: Running) {
  const context = await program.context;
  await context.addInitScript(`(${install})(); window.listed = window.stopwatch.shown('Topic 0.');`);
  const started = now();
  const page = await openList();
  await page.getByText('Topic 0.').waitFor({ timeout: 120_000 });
  return { page, took: (await page.evaluate(() => window.listed)) - started };
}

async function timeCall(call: () => Promise<unknown[]>, expected: number) {
  const started = now();
  const { length } = await call();
  if (length !== expected) throw new Error(`${length} conversations came, and not ${expected}.`);
  return now() - started;
}

async function timeHistory(frontEnd: FrontEnd) {
  for (let age = 0; age < CONVERSATIONS; age++)
    writeUsualConversation(frontEnd.sessionFile(`c${age}`), frontEnd.cwd, age);
  const first = await frontEnd.start();
  const firstList = [await timeCall(first.list, CONVERSATIONS)];
  const [asked, found] = [now(), []];
  const firstSearch = [await timeCall(() => first.search('needle1x', () => found.push(now() - asked)), 1)];
  const firstFound = [found[0] ?? firstSearch[0]];
  await quiet(first.roots);
  await first.stop();

  const times = { firstList, firstFound, firstSearch, list: [], search: [], listCall: [], searchCall: [] };
  for (let start = 0; start < STARTS; start++) {
    const running = await frontEnd.start();
    await quiet(running.roots);
    const { page, took } = await timeList(running);
    times.list.push(took);
    await running.focusSearch(page);
    for (const age of AGES) {
      await quiet(running.roots);
      const shown = await whenShown(page, `Topic ${age}.`, () => page.getByRole('searchbox').fill(`needle${age}x`));
      times.search.push(shown - (await timeOf(page, 'input')));
      await quiet(running.roots);
      times.searchCall.push(await timeCall(() => running.search(`needle${age + 1}x`), 1));
      times.listCall.push(await timeCall(running.list, CONVERSATIONS));
    }
    await running.stop();
  }
  return times;
}

export async function history(_machine: Machine, _gateway: Gateway, pier: FrontEnd, piWeb: FrontEnd) {
  const [ours, theirs] = [await timeHistory(pier), await timeHistory(piWeb)];
  const compare = (work: string, key: string, target?: number) =>
    printRatio(work, 'ms', ours[key], ['pi-web', theirs[key]], target);
  compare('List 5,000 conversations, with the page’s load', 'list', 0.1);
  compare('Search them: typed → drawn', 'search', 0.1);
  compare('With no page: a search', 'searchCall', 0.1);
  compare('With no page: all 5,000, listed again', 'listCall');
  compare('With no page: the first listing ever', 'firstList');
  compare('With no page: the first search ever, to its hit', 'firstFound');
  compare('The same, to its end', 'firstSearch');
}
