// Many profiles wake in the same second, while the user goes on typing and prompting.
import { setTimeout } from 'node:timers/promises';
import { App } from '../support/app.ts';
import { startGateway } from '../support/gateway.ts';
import { Machine } from '../support/machine.ts';
import { median } from './support/median.ts';
import { meterStalls } from './support/stalls.ts';

const PROFILES = Number(process.argv[2] ?? 20);
const ROUNDS_AT_REST = 7;
/** About what a model takes for a short answer. */
const MODEL_MS = 1500;

const machine = await Machine.start({ display: true });
const gateway = await startGateway(async ({ prompt }) => {
  if (prompt === 'Wake.') await setTimeout(MODEL_MS);
  return { text: 'Done.' };
});
const app = await App.launch(machine);
const { client, close } = await app.cli.link();

/** From a key to the frame that shows it, and from Enter to the request, each by the browser's time stamp. */
async function sample(times: { key: number[]; enter: number[] }) {
  await app.startOn('quick');
  await app.cli.spare('quick');
  await app.quick.keyboard.type('hello', { delay: 30 });
  times.key.push(...(await app.quick.evaluate(() => window.keyTimes.splice(0).slice(-5))));
  gateway.requests.length = 0;
  await app.quick.keyboard.press('Enter');
  await app.quick.getByRole('button', { name: 'Copy' }).waitFor();
  const { at } = gateway.requests.find(({ prompt }) => prompt === 'hello');
  times.enter.push(at - (await app.quick.evaluate(() => window.enterAt)));
}

try {
  const cwd = await app.cli.addProfile('quick', gateway.url);
  const names = Array.from({ length: PROFILES }, (_, index) => `agent-${index}`);
  for (const name of names) await client.call('profiles.add', { name, model: 'quick/m1', cwd });
  await app.quick.evaluate(() => {
    window.keyTimes = [];
    const onKey = ({ timeStamp }) => {
      window.enterAt = Date.now() - (performance.now() - timeStamp);
      requestAnimationFrame(() => window.keyTimes.push(performance.now() - timeStamp));
    };
    window.addEventListener('keydown', onKey, true);
  });
  const [atRest, meanwhile] = [0, 1].map(() => ({ key: [], enter: [] }));
  for (let round = 0; round < ROUNDS_AT_REST; round++) await sample(atRest);

  const due = new Date(Math.ceil(Date.now() / 1000) * 1000 + 2000 + PROFILES * 100);
  const cron = `${due.getUTCSeconds()} ${due.getUTCMinutes()} ${due.getUTCHours()} * * *`;
  for (const profile of names) await client.call('schedules.add', { profile, prompt: 'Wake.', cron, time_zone: 'UTC' });
  await setTimeout(due.getTime() - Date.now());
  const endStalls = await meterStalls(app);

  const peak = { scheduled: 0, all: 0 };
  let isOver = false;
  const count = async () => {
    const { processes } = await client.read('status');
    const scheduled = processes.filter(({ profile }) => names.includes(profile)).length;
    peak.scheduled = Math.max(peak.scheduled, scheduled);
    peak.all = Math.max(peak.all, processes.length);
    return scheduled;
  };
  const watching = (async () => {
    while ((await count()) > 0 || !(await client.read('schedules')).every(({ lastRun }) => lastRun?.endedAt))
      await setTimeout(50);
    isOver = true;
  })();
  while (!isOver) await sample(meanwhile);
  await watching;

  const runs = (await client.read('schedules')).map(({ lastRun }) => lastRun);
  const completed = runs.filter(({ status }) => status === 'completed').length;
  const seconds = (Math.max(...runs.map(({ endedAt }) => endedAt)) - due.getTime()) / 1000;
  const stall = await endStalls();
  console.log(`${completed} of ${PROFILES} runs completed in ${seconds.toFixed(1)} s, and left ${await count()} pis.`);
  console.log(`Peak: ${peak.scheduled} pis for schedules, ${peak.all} with the quick prompt's.`);
  console.log(
    `The main process's longest stall was ${stall.ms.toFixed(0)} ms, and ${stall.cpuMs.toFixed(0)} ms of CPU.\n`,
  );
  console.log('| Quick prompt, median (slowest) ms | At rest | Meanwhile |\n|---|--:|--:|');
  for (const [label, name] of Object.entries({ 'A key to its frame': 'key', 'Enter to the request': 'enter' })) {
    const cell = (times) => `${median(times[name]).toFixed(0)} (${Math.max(...times[name]).toFixed(0)})`;
    console.log(`| ${label} | ${cell(atRest)} | ${cell(meanwhile)} |`);
  }
} finally {
  close();
  await app.quit();
  gateway.close();
  await machine.stop();
}
