import { type SpawnSyncOptions, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.ts';

/** Runs a set-up command with its output on stderr, since stdout belongs to `npm start -- ARGS`. */
export function succeeds(command: string, args: string[], options: SpawnSyncOptions = {}): boolean {
  return spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

export function mustRun(command: string, args: string[], options?: SpawnSyncOptions): void {
  if (!succeeds(command, args, options)) throw new Error(`This failed: ${command} ${args.join(' ')}`);
}

/** Makes a folder whose node_modules has one package. */
export function installPackage(cwd: string, name: string, version: string): void {
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ private: true, dependencies: { [name]: version } }));
  // An npm script names the checkout as the prefix in the environment, which would outrank the working folder.
  mustRun('npm install --prefix . --ignore-scripts --no-audit --no-fund --loglevel=error', [], { cwd, shell: true });
}

/** What a command prints, or nothing if it fails or is not installed. */
export function outputOf(command: string, args: string[]): string {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 64 * 1024 * 1024 });
  return status === 0 ? stdout : '';
}

/** Gives the terminal to a program and returns its exit code. */
export async function handOver(command: string, args: string[], cwd: string = root): Promise<number> {
  const child = spawn(command, args, { cwd, stdio: 'inherit' });
  process.on('SIGINT', () => {}); // The terminal sends it to the child too.
  process.on('SIGTERM', () => child.kill());
  const [code] = await once(child, 'exit');
  return code ?? 1;
}
