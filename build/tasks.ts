// The entry point of every npm script. It runs in a fresh clone, so what needs the dependencies is imported later.
import { join } from 'node:path';
import { hasDisplay, NODE_VARIABLES, runtimeFlags } from '../electron/platform/electron-flags.ts';
import { bench } from './bench.ts';
import { dist, root } from './paths.ts';
import { handOver, outputOf } from './run.ts';
import { installDependencies } from './setup/dependencies.ts';
import { setUp } from './setup/index.ts';
import { installOldPis } from './setup/old-pis.ts';
import { appPackages, testPackages } from './setup/system-packages.ts';

const cli = join(dist, 'pier.cjs');

function runTool(script: string, ...args: string[]): Promise<number> {
  return handOver(process.execPath, [join(root, 'node_modules', script), ...args]);
}

/** npm runs scripts in the checkout, but `pier` works in the folder of its caller. */
function pier(...args: string[]): Promise<number> {
  return handOver(process.execPath, [cli, ...args], process.env.INIT_CWD);
}

async function playTour(): Promise<number> {
  console.error('There is no display, so Pier cannot show its tray or windows. Here is the Tour in the terminal.\n');
  const wasRunning = outputOf(process.execPath, [cli, 'status', '--no-start']) !== '';
  const permissions = process.stdin.isTTY ? 'ask' : 'edit';
  const code = await pier('run', '--profile', 'tour', '--permissions', permissions, 'Show me around.');
  if (!wasRunning) await pier('quit');
  return code;
}

const tasks: Record<string, (args: string[]) => Promise<number>> = {
  async start(args): Promise<number> {
    const electron = await setUp(appPackages);
    if (args.length > 0) return pier(...args);
    if (!hasDisplay()) return playTour();
    for (const name of NODE_VARIABLES) delete process.env[name];
    return handOver(join(root, electron.executable), [root, ...runtimeFlags()]);
  },

  async test(args): Promise<number> {
    await setUp(testPackages);
    await installOldPis();
    return runTool('vitest/vitest.mjs', 'run', '--config', 'test/vitest.config.ts', ...args);
  },

  async check(args): Promise<number> {
    await installDependencies();
    return (
      (await runTool('@biomejs/biome/bin/biome', 'check', '--error-on-warnings', ...args)) ||
      (await runTool('typescript/bin/tsc', '--project', '.')) ||
      (await runTool('typescript/bin/tsc', '--project', 'build')) ||
      (await runTool('typescript/bin/tsc', '--project', 'renderer'))
    );
  },

  async bench(args): Promise<number> {
    await setUp(testPackages);
    return bench(args);
  },

  async make(endings): Promise<number> {
    const electron = await setUp(appPackages);
    const { make } = await import('./package/make.ts');
    for (const file of await make(electron, join(root, 'out'), endings)) console.log(file);
    return 0;
  },

  async prepare(): Promise<number> {
    const { prepare } = await import('./package/npm-prepare.ts');
    await prepare();
    return 0;
  },
};

const [name = '', ...args] = process.argv.slice(2);
try {
  const task = tasks[name];
  if (!task) throw new Error(`There is no task “${name}”. The tasks are: ${Object.keys(tasks).join(', ')}.`);
  process.exitCode = await task(args);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
