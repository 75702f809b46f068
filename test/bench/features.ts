// Times each feature through each interface that offers it, on a usual input and on one ten times larger.
// Arguments name the cases to run. `--profiles FOLDER` also writes a CPU profile of the main process for each figure.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Machine } from '../support/machine.ts';
import * as configuration from './features/configuration.ts';
import * as conversations from './features/conversations.ts';
import * as folders from './features/folders.ts';
import * as guarded from './features/guarded.ts';
import { type Case, type Figures, Stage } from './features/stage.ts';

const CASES: Record<string, Case> = { ...configuration, ...guarded, ...conversations, ...folders };

const { positionals, values } = parseArgs({ allowPositionals: true, options: { profiles: { type: 'string' } } });
const unknown = positionals.find((name) => !Object.hasOwn(CASES, name));
if (unknown) throw new Error(`There is no case “${unknown}”. The cases are: ${Object.keys(CASES).join(', ')}.`);

const number = (value: number) => Math.round(value).toLocaleString('en');

function printRow(work: string, input: string, both: Figures[]) {
  const [usual, large] = both;
  const longest = (kind: 'ms' | 'cpuMs') => number(Math.max(...both.map(({ stall }) => stall[kind])));
  const cells = [
    ...[work, input, number(usual.ms), number(large.ms), `${(large.ms / usual.ms).toFixed(1)}×`],
    ...[`${number(usual.mb)} → ${number(large.mb)}`, `${longest('ms')} (${longest('cpuMs')})`],
  ];
  console.log(`| ${cells.join(' | ')} |`);
}

const machine = await Machine.start({ display: true });
try {
  console.log(
    '| Work | Through | Input | Usual, ms | Tenfold, ms | Growth | Peak memory, +MB | Longest stall (CPU), ms |',
  );
  console.log('|---|---|---|--:|--:|--:|--:|--:|');
  for (const name of positionals.length > 0 ? positionals : Object.keys(CASES)) {
    const { usual, unit, run } = CASES[name];
    const runs: Map<string, Figures>[] = [];
    for (const size of [usual, usual * 10]) {
      const stage = await Stage.open(machine, `${name}-${size}`, values.profiles && join(values.profiles, name));
      await run(stage, size).finally(() => stage.close());
      runs.push(stage.figures);
    }
    for (const work of runs[0].keys())
      printRow(
        work,
        `${number(usual)} → ${number(usual * 10)} ${unit}`,
        runs.map((figures) => figures.get(work)),
      );
  }
} finally {
  await machine.stop();
}
