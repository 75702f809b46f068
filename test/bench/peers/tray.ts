// Pier in the tray, beside the floor: launching, the hotkey, and doing nothing.
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { root } from '../../../build/paths.ts';
import { locateResources } from '../../../electron/platform/resources.ts';
import { piScript } from '../../support/cli.ts';
import type { Gateway } from '../../support/gateway.ts';
import type { Machine } from '../../support/machine.ts';
import { cpuSeconds, megabytes, quiet } from '../support/processes.ts';
import { launchPier, plainAgentDir } from './front-ends.ts';
import { openKeyboard } from './keyboard.ts';
import { Program, stop } from './program.ts';
import { install, now } from './stopwatch.ts';
import { printAmount, printRatio } from './table.ts';

const LAUNCHES = 7;
const PRESSES = 3;
const TYPING_MS = 4;
/** V8 collects what start-up left, once, within the first minute. */
const SETTLE_MS = 60_000;
const REST_MS = 30_000;

type Launch = (options?: { isDriven: boolean }) => Program;

/** Presses the hotkey and then a letter, over and over. Gives the time of the frame that first shows the letter. */
async function summon(page: Page, press: (keys: string) => void) {
  const typed = page.evaluate(
    `(${install})(); new Promise((done) => addEventListener('input', () => done(stopwatch.drawn()), { once: true }))`,
  );
  await page.evaluate('0'); // The listener is in place.
  const pressed = now();
  press('ctrl+alt+space');
  const typing = setInterval(press, TYPING_MS, 'x');
  const shown = (await typed) as number;
  clearInterval(typing);
  return { pressed, shown };
}

async function timeKeys(launch: Launch, press: (keys: string) => void) {
  const launched = now();
  const program = launch();
  const page = await program.page(/quick\.html$|^data:/);
  const times = { launch: (await summon(page, press)).shown - launched, hotkey: [] };
  for (let round = 0; round <= PRESSES; round++) {
    await quiet([program.child.pid]);
    await page.locator('textarea').fill('');
    press('ctrl+alt+space');
    await quiet([program.child.pid]);
    if (round === PRESSES) break;
    const { pressed, shown } = await summon(page, press);
    times.hotkey.push(shown - pressed);
  }
  await stop(program.child);
  return times;
}

/** With no debugger. */
async function measureRest(launch: Launch) {
  const { child } = launch({ isDriven: false });
  await setTimeout(SETTLE_MS);
  const before = cpuSeconds([child.pid]);
  await setTimeout(REST_MS);
  const rest = { cpu: ((cpuSeconds([child.pid]) - before) / REST_MS) * 100_000, memory: megabytes([child.pid]) };
  await stop(child);
  return rest;
}

export async function tray(machine: Machine, gateway: Gateway) {
  const env = {
    PI_CODING_AGENT_DIR: plainAgentDir(machine, gateway.url),
    FLOOR: JSON.stringify({ icon: join(locateResources(root).icons, 'app.png'), pi: [piScript, '--mode', 'rpc'] }),
  };
  const pier: Launch = (options) => launchPier(machine, options);
  const floor: Launch = (options) =>
    new Program(machine, [join(import.meta.dirname, 'floor.cjs')], { ...options, env });

  const { press, close } = openKeyboard(machine);
  const [ours, theirs] = [[], []];
  for (const launch of [pier, floor]) await timeKeys(launch, press); // Fills their caches.
  for (let round = 0; round < LAUNCHES; round++) {
    ours.push(await timeKeys(pier, press));
    theirs.push(await timeKeys(floor, press));
  }
  close();
  for (const [key, work] of [
    ['hotkey', 'Hotkey → a typed character shown'],
    ['launch', 'Launch → the same'],
  ])
    printRatio(
      work,
      'ms',
      ours.flatMap((times) => times[key]),
      ['the floor', theirs.flatMap((times) => times[key])],
      1.5,
    );

  const [ourRest, theirRest] = [await measureRest(pier), await measureRest(floor)];
  printRatio('Idle with a spare: memory', 'MB', [ourRest.memory], ['the floor', [theirRest.memory]], 1.25);
  printAmount('The same: CPU', '%', ourRest.cpu, ['the floor', theirRest.cpu], 0.2);
}
