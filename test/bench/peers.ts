// Pier, its peers and the floor in one run, one program at a time. Name parts to run only those.
import { cpus } from 'node:os';
import { startGateway } from '../support/gateway.ts';
import { Machine } from '../support/machine.ts';
import { setUpPier, setUpPiWeb } from './peers/front-ends.ts';
import { growth } from './peers/growth.ts';
import { history } from './peers/history.ts';
import { longConversations } from './peers/long-conversations.ts';
import { prompts } from './peers/prompts.ts';
import { printHeading } from './peers/table.ts';
import { tray } from './peers/tray.ts';
import { family } from './support/processes.ts';

const PARTS = { prompts, tray, growth, 'long-conversations': longConversations, history };
const named = process.argv.slice(2);
if (named.some((name) => !(name in PARTS))) throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);

console.log(`Medians, on ${cpus().length} × ${cpus()[0].model}.\n`);
printHeading();
for (const name of named.length > 0 ? named : Object.keys(PARTS)) {
  const machine = await Machine.start({ display: true });
  const gateway = await startGateway();
  const daemons = family([process.pid]);
  try {
    await PARTS[name](machine, gateway, await setUpPier(machine, gateway.url), setUpPiWeb(machine, gateway.url));
  } catch (error) {
    for (const pid of family([process.pid])) if (!daemons.includes(pid)) process.kill(pid, 'SIGKILL');
    throw error;
  } finally {
    gateway.close();
    await machine.stop();
  }
}
