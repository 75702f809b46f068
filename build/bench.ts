import { join } from 'node:path';
import { toolchain } from './paths.ts';
import { handOver } from './run.ts';
import { installOnce } from './setup/install-once.ts';

const BENCHMARKS = ['peers', 'features', 'schedules', 'remote', 'sentences'];

export const piWebPrefix = join(toolchain, 'pi-web');

/** Runs all the benchmarks, or the one that is named, with the names of its parts. */
export async function bench([named, ...parts]: string[]): Promise<number> {
  if (named && !BENCHMARKS.includes(named))
    throw new Error(`There is no benchmark “${named}”. The benchmarks are: ${BENCHMARKS.join(', ')}.`);
  for (const name of named ? [named] : BENCHMARKS) {
    if (name === 'peers') await installOnce(piWebPrefix, '@agegr/pi-web', '0.9.3');
    console.log(`\n## ${name}\n`);
    const code = await handOver(process.execPath, [`test/bench/${name}.ts`, ...parts]);
    if (code !== 0) return code;
  }
  return 0;
}
