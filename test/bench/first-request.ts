// How long a new conversation waits before its first request is at the gateway, beside a cold `pi -p` in the same run.
import { cpus } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { App } from '../support/app.ts';
import { electronPath, piScript } from '../support/cli.ts';
import { startGateway } from '../support/gateway.ts';
import { Machine, until } from '../support/machine.ts';

const ROUNDS = Number(process.argv[2] ?? 15);
/** Lets the work of one sample die down before the next starts. */
const PAUSE_MS = 500;

const machine = await Machine.start({ display: true });
const gateway = await startGateway();
const app = await App.launch(machine);
const now = () => performance.timeOrigin + performance.now();

async function settle() {
  await until('the spare', async () => {
    const states = (await app.cli.processes()).map(({ state }) => state);
    return states.includes('spare') && states.every((state) => state === 'spare' || state === 'idle');
  });
  await setTimeout(PAUSE_MS);
}

async function timeCommand(start: () => Promise<unknown>) {
  const arrival = gateway.nextRequest();
  const started = now();
  await start();
  return (await arrival).at - started;
}

/** From the time stamp that the browser gave the key press. */
async function timeEnter() {
  const arrival = gateway.nextRequest();
  await app.quick.keyboard.press('Enter');
  const { at } = await arrival;
  await app.quick.getByRole('button', { name: 'Copy' }).waitFor();
  return at - (await app.quick.evaluate(() => window.enterAt));
}

try {
  const cwd = await app.cli.addProfile('bench', gateway.url, { files: { 'AGENTS.md': 'Keep answers short.\n' } });
  const provider = { baseUrl: gateway.url, api: 'openai-completions', apiKey: 'key', models: [{ id: 'm1' }] };
  const agentDir = machine.folder('cold-pi', { 'models.json': JSON.stringify({ providers: { bench: provider } }) });
  const env = { ...machine.env, ELECTRON_RUN_AS_NODE: '1', PI_CODING_AGENT_DIR: agentDir };
  const coldPi = () =>
    execa(electronPath, [piScript, '-p', '--model', 'bench/m1', 'hello'], {
      cwd,
      env,
      extendEnv: false,
      stdin: 'ignore',
    });
  await coldPi(); // Fills pi's compile cache, as any earlier use would have.
  await app.quick.evaluate(() => {
    window.addEventListener(
      'keydown',
      ({ timeStamp }) => Object.assign(window, { enterAt: Date.now() - (performance.now() - timeStamp) }),
      true,
    );
  });

  const samples = { 'Cold `pi -p`': [], 'Enter in the quick prompt': [], '`pier run`': [] };
  const [cold, enter, run] = Object.values(samples);
  for (let round = 0; round < ROUNDS; round++) {
    await app.startOn('bench');
    await app.prompt.fill('hello');
    await settle();
    enter.push(await timeEnter());
    await settle();
    run.push(await timeCommand(() => app.cli.run('bench', 'hello')));
    await settle();
    cold.push(await timeCommand(coldPi));
  }

  const median = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
  const electron = await app.inMain(() => process.versions.electron);
  console.log(
    `To the first request at the gateway, in ms. ${ROUNDS} rounds, ${cpus().length} × ${cpus()[0].model}, Electron ${electron}.\n`,
  );
  console.log('| Start | Median | First | Slowest | Against cold pi |\n|---|--:|--:|--:|--:|');
  for (const [name, times] of Object.entries(samples)) {
    const figures = [median(times), times[0], Math.max(...times)].map((ms) => ms.toFixed(1));
    console.log(`| ${name} | ${figures.join(' | ')} | ${(median(times) / median(cold)).toFixed(3)}× |`);
  }
} finally {
  await app.quit();
  gateway.close();
  await machine.stop();
}
