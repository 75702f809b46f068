// Opens long conversations in the manager, and streams 200 Markdown deltas a second into each.
import { setTimeout } from 'node:timers/promises';
import { App } from '../support/app.ts';
import { setModels } from '../support/conversation.ts';
import { startGateway } from '../support/gateway.ts';
import { Machine } from '../support/machine.ts';
import { Session } from '../support/sessions.ts';

const SIZES = [2000, 20_000];
const ROUNDS = 9;
const DELTAS = 2000;
const DELTA_MS = 5;

const section = (n: number) =>
  `## Step ${n}\n\nThe **tide table** for berth ${n} is read by \`parse()\`, and then:\n\n- checked\n- stored\n\n` +
  `\`\`\`ts\nexport function tide${n}(hour: number): number {\n  return Math.sin(hour / 2) * ${n}; // metres\n}\n\`\`\`\n\n`;

async function* stream() {
  const words = Array.from({ length: DELTAS / 20 }, (_, n) => section(n))
    .join('')
    .match(/\S+\s*/g);
  const started = performance.now();
  for (const [index, word] of words.slice(0, DELTAS).entries()) {
    await setTimeout(Math.max(started + index * DELTA_MS - performance.now(), 0));
    yield word;
  }
  yield '\n```\n\nAll streamed.';
}

const machine = await Machine.start({ display: true });
const gateway = await startGateway(() => ({ text: stream() }));
const app = await App.launch(machine);

try {
  const cwd = await app.cli.addProfile('work', gateway.url);
  setModels(app.cli, 'work', [{ id: 'm1', contextWindow: 100_000_000 }]); // So that pi does not summarize.
  for (const size of SIZES) {
    const session = new Session(cwd);
    for (let n = 0; n < size / 4; n++)
      session
        .prompt(`Question ${n}`)
        .tool('bash', { command: `make ${n}` }, 'ok\n'.repeat(40))
        .reply(`${section(n)}End ${n}.`);
    session.write(app.cli.home.sessionFile('work', `long-${size}`));
  }
  const page = await app.openManager();
  await page.getByText('Choose a conversation').waitFor();

  /** From the request to the frame after the last reply is in the page. */
  const timeOpening = (id: string | undefined, awaited: string) =>
    page.evaluate(
      async ([id, awaited]) => {
        const started = performance.now();
        window.pier.send({
          id: -Math.ceil(started),
          method: 'manager.open',
          input: { place: { section: 'conversations', id } },
        });
        while (!document.querySelector('main').textContent.includes(awaited)) await new Promise(requestAnimationFrame);
        await new Promise((drawn) => requestAnimationFrame(() => window.setTimeout(drawn)));
        return performance.now() - started;
      },
      [id, awaited],
    );

  console.log(
    '| Messages | Opening, median ms | First | Tasks over 50 ms while streaming | Longest |\n|--:|--:|--:|--:|--:|',
  );
  for (const size of SIZES) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await timeOpening(undefined, 'Choose a conversation');
      await setTimeout(300); // By then Pier has forgotten it, and reads the file again.
      times.push(await timeOpening(`long-${size}`, `End ${size / 4 - 1}.`));
    }

    const arrival = gateway.nextRequest();
    await page.getByRole('textbox', { name: 'Prompt' }).fill('go on');
    await page.keyboard.press('Enter');
    await arrival;
    const tasks = await page.evaluate(async () => {
      const durations = [];
      const observer = new PerformanceObserver((list) =>
        durations.push(...list.getEntries().map(({ duration }) => duration)),
      );
      observer.observe({ type: 'longtask' });
      const pause = () => new Promise((resume) => window.setTimeout(resume, 500));
      while (!document.querySelector('[role=log]').textContent.includes('All streamed.')) await pause();
      await pause();
      const seen = durations.length;
      window.setTimeout(() => {
        for (const end = performance.now() + 60; performance.now() < end; );
      });
      await pause();
      observer.disconnect();
      if (durations.length === seen) throw new Error('The observer missed a task that was long on purpose.');
      return durations.slice(0, seen);
    });
    const median = times.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)];
    const longest = tasks.length > 0 ? Math.max(...tasks).toFixed(0) : '';
    console.log(
      `| ${size.toLocaleString('en')} | ${median.toFixed(0)} | ${times[0].toFixed(0)} | ${tasks.length} | ${longest} |`,
    );
  }
} finally {
  await app.quit();
  gateway.close();
  await machine.stop();
}
