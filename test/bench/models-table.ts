// Times the manager with a gateway of 1,000 models.
import { App } from '../support/app.ts';
import { startGateway } from '../support/gateway.ts';
import { listing, manyModels } from '../support/listings.ts';
import { Machine } from '../support/machine.ts';

const ROUNDS = 11;

const machine = await Machine.start({ display: true });
const gateway = await startGateway(listing(manyModels(1000)));
const app = await App.launch(machine);
try {
  await app.cli.json(['gateway', 'add', 'many', '--url', gateway.url]);
  const manager = await app.openManager();
  await manager.getByRole('button', { name: 'Gateways', exact: true }).click();
  await manager.getByRole('grid').waitFor();

  const times = await manager.evaluate(async (rounds) => {
    const times = { open: [], keystroke: [], 'open a model': [], save: [] };
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const rowText = () => document.querySelector('[aria-rowindex="2"]')?.textContent ?? '';
    const tab = (index) => document.querySelectorAll('[role=tab]')[index];
    const type = (input, text) => {
      input.focus();
      input.select();
      document.execCommand('insertText', false, text);
    };
    /** Until the frame that shows the result has been drawn. */
    async function time(name, act, isDone) {
      const start = performance.now();
      act();
      do await frame();
      while (!isDone());
      times[name].push(performance.now() - start);
    }
    for (let round = 0; round < rounds; round++) {
      tab(1).click();
      await frame();
      await time('open', () => tab(0).click(), rowText);
      await time(
        'keystroke',
        () => type(document.querySelector('[type=search]'), '7'),
        () => rowText().includes('model-7'),
      );
      await time(
        'open a model',
        () => document.querySelector('[aria-rowindex="2"]').click(),
        () => document.querySelector('dialog'),
      );
      type(document.querySelector('dialog [aria-label=Name]'), `Round ${round}.`);
      await time(
        'save',
        () => document.querySelector('dialog form').requestSubmit(),
        () => rowText().includes(`Round ${round}.`),
      );
    }
    return times;
  }, ROUNDS);

  for (const [name, samples] of Object.entries(times)) {
    const sorted = samples.toSorted((a, b) => a - b).map(Math.round);
    console.log(`${name}: median ${sorted[ROUNDS >> 1]} ms, worst ${sorted.at(-1)} ms`);
  }
  console.log(`topic: ${Math.round(JSON.stringify(await app.cli.json(['list', 'gateways'])).length / 1024)} kB`);
} finally {
  await app.cli.exec(['quit']);
  gateway.close();
  await machine.stop();
}
