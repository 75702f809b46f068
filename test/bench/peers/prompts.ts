// How long a new conversation waits until its first request is at the gateway.
import { execa } from 'execa';
import { Cli, electronPath, piScript } from '../../support/cli.ts';
import type { Gateway } from '../../support/gateway.ts';
import type { Machine } from '../../support/machine.ts';
import { Session } from '../../support/sessions.ts';
import { quiet } from '../support/processes.ts';
import { type FrontEnd, plainAgentDir, type Running } from './front-ends.ts';
import { now, timeOf, whenShown } from './stopwatch.ts';
import { printRatio } from './table.ts';

const STARTS = 3;
const ROUNDS = 5;

async function timeEnter(running: Running, gateway: Gateway) {
  const page = await running.compose();
  await page.keyboard.type('hello');
  await quiet(running.roots);
  const arrival = gateway.nextRequest();
  await whenShown(page, 'You said', () => page.keyboard.press('Enter'));
  const waited = (await arrival).at - (await timeOf(page, 'keydown'));
  await quiet(running.roots);
  return waited;
}

/** From the start of a command or a call. */
async function timeRequest(running: Running, gateway: Gateway, send = () => running.prompt('hello')) {
  await quiet(running.roots);
  const arrival = gateway.nextRequest();
  const started = now();
  await send();
  return (await arrival).at - started;
}

async function timePrompts(frontEnd: FrontEnd, gateway: Gateway, time: typeof timeEnter) {
  const times = { first: [], later: [] };
  for (let start = 0; start < STARTS; start++) {
    const running = await frontEnd.start();
    times.first.push(await time(running, gateway));
    for (let round = 0; round < ROUNDS; round++) times.later.push(await time(running, gateway));
    await running.stop();
  }
  return times;
}

async function timeCommands(machine: Machine, pier: FrontEnd, gateway: Gateway) {
  const running = await pier.start();
  const env = { ...machine.env, ELECTRON_RUN_AS_NODE: '1', PI_CODING_AGENT_DIR: plainAgentDir(machine, gateway.url) };
  const options = { cwd: pier.cwd, env, extendEnv: false, stdin: 'ignore' } as const;
  const time = (command: () => Promise<unknown>) => timeRequest(running, gateway, command);
  const run = [new Cli(machine).script, 'run', 'hello'];
  const times = { run: [], onElectron: [], cold: [] };
  await execa(electronPath, [piScript, '-p', 'hello'], options); // Fills its compile cache.
  for (let round = 0; round < STARTS * ROUNDS; round++) {
    times.run.push(await time(() => execa(process.execPath, run, options)));
    times.onElectron.push(await time(() => execa(electronPath, run, options)));
    times.cold.push(await time(() => execa(electronPath, [piScript, '-p', 'hello'], options)));
  }
  await running.stop();
  return times;
}

export async function prompts(machine: Machine, gateway: Gateway, pier: FrontEnd, piWeb: FrontEnd) {
  // pi-web takes its folder from the last conversation.
  for (const { cwd, sessionFile } of [pier, piWeb])
    new Session(cwd).turn('Earlier', 'Done.').write(sessionFile('earlier'));
  for (const [how, time] of [
    ['Enter', timeEnter],
    ['With no page: a call', timeRequest],
  ] as const) {
    const [ours, theirs] = [await timePrompts(pier, gateway, time), await timePrompts(piWeb, gateway, time)];
    printRatio(`${how} → a new conversation’s request`, 'ms', ours.later, ['pi-web', theirs.later], 0.5);
    printRatio('The same, first after start-up', 'ms', ours.first, ['pi-web', theirs.first], 0.05);
  }
  const { run, cold, onElectron } = await timeCommands(machine, pier, gateway);
  printRatio(`\`pier run\` → request, on Node ${process.version}`, 'ms', run, ['cold `pi -p`', cold], 0.25);
  printRatio('The same on Electron’s Node, as in a package', 'ms', onElectron, ['cold `pi -p`', cold], 0.25);
}
