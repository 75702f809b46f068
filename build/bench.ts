import { handOver } from './run.ts';

const BENCHMARKS = [
  'sentences',
  'first-request',
  'long-conversation',
  'search',
  'models-table',
  'usage-year',
  'schedules',
  'remote',
];

/** Runs the benchmarks that are named, or all of them. */
export async function bench(args: string[]): Promise<number> {
  const named = BENCHMARKS.filter((name) => args.includes(name));
  const rounds = args.filter((word) => !named.includes(word));
  for (const name of named.length > 0 ? named : BENCHMARKS) {
    console.log(`\n## ${name}\n`);
    const code = await handOver(process.execPath, [
      `test/bench/${name}.ts`,
      ...(name === 'first-request' ? rounds : []),
    ]);
    if (code !== 0) return code;
  }
  return 0;
}
