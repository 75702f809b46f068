// Whether Pier holds more after 200 conversations in the quick prompt. No debugger is attached.
import { setTimeout } from 'node:timers/promises';
import { Cli } from '../../support/cli.ts';
import type { Gateway } from '../../support/gateway.ts';
import { type Machine, until } from '../../support/machine.ts';
import { megabytes, quiet } from '../support/processes.ts';
import { launchPier } from './front-ends.ts';
import { openKeyboard } from './keyboard.ts';
import { stop } from './program.ts';
import { printRatio } from './table.ts';

/** By then as many idle pis are kept as ever will be, and all the code has been loaded. */
const FIRST = 20;
const MORE = 200;
const REST_MS = 45_000;

export async function growth(machine: Machine, gateway: Gateway) {
  const { child } = launchPier(machine, { isDriven: false });
  const { client } = await new Cli(machine).link();
  const { press, close } = openKeyboard(machine);

  async function holdAfter(conversations: number) {
    await quiet([child.pid]);
    press('ctrl+alt+space');
    await quiet([child.pid]);
    for (let count = 0; count < conversations; count++) {
      const arrival = gateway.nextRequest();
      press('h i Return');
      await arrival;
      await until('the turn to end', async () => (await client.read('status')).runningTurns === 0);
      press('ctrl+n');
      await until('an empty prompt', async () => !(await client.read('quick')).conversation);
      await setTimeout(200); // For the page to follow.
    }
    press('Escape');
    await setTimeout(REST_MS);
    return megabytes([child.pid]);
  }

  const [before, after] = [await holdAfter(FIRST), await holdAfter(MORE)];
  const { length } = await client.call('history.list', {});
  if (length !== FIRST + MORE) throw new Error(`There are ${length} conversations, and not ${FIRST + MORE}.`);
  close();
  await stop(child);
  printRatio(`Memory after ${MORE} more conversations`, 'MB', [after], [`after ${FIRST}`, [before]], 1);
}
