// Times the Usage page on a year of 500,000 requests.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { App } from '../support/app.ts';
import { addRequests } from '../support/ledger.ts';
import { Machine, until } from '../support/machine.ts';

const REQUESTS = 500_000;
const SPAN_MS = 364 * 86_400_000;

const machine = await Machine.start({ display: true });
let app = await App.launch(machine);
async function timePeriods(state: string) {
  const manager = await app.openManager();
  const press = (name: string) => manager.getByRole('button', { name, exact: true }).click();
  await manager.getByRole('button', { name: 'Usage', exact: true }).waitFor();

  for (const [name, button, shown] of [
    ['30 days', 'Usage', /Tokens in 4\d,\d+ requests/],
    ['365 days', '365 days', /Tokens in 500,000 requests/],
    ['30 days again', '30 days', /Tokens in 4\d,\d+ requests/],
    ['365 days again', '365 days', /Tokens in 500,000 requests/],
  ] as const) {
    await app.inMain(() => {
      globalThis.delays = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 1 });
      globalThis.delays.enable();
      globalThis.cpu = process.cpuUsage();
    });
    const start = performance.now();
    await press(button);
    await manager.waitForFunction((source) => new RegExp(source).test(document.body.textContent), shown.source);
    const ms = Math.round(performance.now() - start);
    const stall = await app.inMain(() => globalThis.delays.disable() && Math.round(globalThis.delays.max / 1e6));
    const cpu = await app.inMain(() => Math.round(process.cpuUsage(globalThis.cpu).user / 1000));
    console.log(`${state}, ${name}: ${ms} ms; main process: ${cpu} ms of CPU, longest stall ${stall} ms`);
  }
}

try {
  const now = Date.now();
  addRequests(
    app.cli.home.usage,
    Array.from({ length: REQUESTS }, (_, index) => ({
      at: Math.round(now - SPAN_MS + (index / REQUESTS) * SPAN_MS),
      profile: `profile-${index % 7}`,
      model: `gateway-${index % 4}/model-${index % 5}`,
      firstTokenMs: 200 + ((index * 7919) % 9000),
      streamingMs: 2000,
    })),
  );
  await timePeriods('never read before');
  await until('the summaries', () => readdirSync(join(app.cli.home.usage, 'summaries')).length >= 364);
  await app.quit();
  app = await App.launch(machine);
  await timePeriods('after a restart');
} finally {
  await app.quit();
  await machine.stop();
}
