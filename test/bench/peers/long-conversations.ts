// Opening long conversations, and streaming into one.
import type { Gateway } from '../../support/gateway.ts';
import type { Machine } from '../../support/machine.ts';
import { cpuSeconds, megabytes, quiet } from '../support/processes.ts';
import { LAST_DELTA, longConversation, markdownStream } from './data.ts';
import type { FrontEnd } from './front-ends.ts';
import { longTasks, timeOf, whenShown } from './stopwatch.ts';
import { printAmount, printRatio } from './table.ts';

const ROUNDS = 5;
const STREAMS = 3;

/** Each round has a conversation of its own, so that nothing is served from a cache. */
function writeConversations(frontEnd: FrontEnd, messages: number, count: number) {
  const names = Array.from({ length: count }, (_, round) => `long-${messages}-${count}-${round}`);
  for (const name of names) longConversation(frontEnd.cwd, name, messages).write(frontEnd.sessionFile(name));
  return names;
}

async function open(frontEnd: FrontEnd, names: string[]) {
  const running = await frontEnd.start();
  const page = await running.openList();
  const times = [];
  for (const name of names) {
    const row = page.getByText(name, { exact: true });
    await row.hover();
    await quiet(running.roots);
    times.push((await whenShown(page, `End of ${name}.`, () => row.click())) - (await timeOf(page, 'click')));
  }
  return { running, page, times };
}

async function timeOpening(frontEnd: FrontEnd, messages: number) {
  const { running, times } = await open(frontEnd, writeConversations(frontEnd, messages, ROUNDS));
  await running.stop();
  return times;
}

/** From Enter until all is quiet again, in a program that has just started and opened that one conversation. */
async function stream(frontEnd: FrontEnd) {
  const costs = { cpu: [], memory: [], longest: 0 };
  for (const name of writeConversations(frontEnd, 2000, STREAMS)) {
    const { running, page } = await open(frontEnd, [name]);
    await page.locator('textarea').fill('go on');
    await quiet(running.roots);
    const before = cpuSeconds(running.roots);
    const tasks = await longTasks(page, async () => {
      await whenShown(page, LAST_DELTA, () => page.keyboard.press('Enter'));
      await quiet(running.roots);
      costs.cpu.push(cpuSeconds(running.roots) - before);
    });
    costs.memory.push(megabytes(running.roots));
    costs.longest = Math.max(costs.longest, ...tasks);
    await running.stop();
  }
  return costs;
}

export async function longConversations(_machine: Machine, gateway: Gateway, pier: FrontEnd, piWeb: FrontEnd) {
  gateway.script = () => ({ text: markdownStream() });
  const [ours, theirs] = [await stream(pier), await stream(piWeb)];
  const opening = await timeOpening(pier, 2000);
  printRatio('Open 2,000 messages', 'ms', opening, ['pi-web', await timeOpening(piWeb, 2000)], 0.25);
  printRatio('Open 20,000 messages', 'ms', await timeOpening(pier, 20_000), ['its own 2,000', opening], 2);
  printRatio('Stream 2,000 deltas in 10 s: CPU', 's', ours.cpu, ['pi-web', theirs.cpu], 0.33);
  printAmount('The same: longest task, if over 50 ms', 'ms', ours.longest, ['pi-web', theirs.longest], 50);
  printRatio('Memory after that', 'MB', ours.memory, ['pi-web', theirs.memory], 0.5);
}
