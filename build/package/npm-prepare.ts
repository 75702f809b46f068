import { lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { identity } from '../../shared/identity.ts';
import { dist, root } from '../paths.ts';
import { installDependencies } from '../setup/dependencies.ts';
import { buildApp } from '../setup/index.ts';

const { env } = process;

/**
 * For `npm install -g GIT_URL`, npm runs a second npm in its clone, which inherits `--global`. So that one links the
 * clone, which is about to be deleted, in place of the empty folder into which the first will unpack.
 */
function undoLinkToClone(): void {
  const modules = join(env.npm_config_global_prefix ?? '', process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const installed = join(modules, identity.command);
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(installed) !== root) return;
  rmSync(installed);
  mkdirSync(installed);
}

/** npm's `prepare`, which it runs before it packs Pier or installs it from git. */
export async function prepare(): Promise<void> {
  // npm also runs it after a plain install of a checkout's dependencies, which needs no build.
  const isInCheckout = env.npm_config_local_prefix === root && !env.npm_config_global;
  if (isInCheckout && !['pack', 'publish', 'link'].includes(env.npm_command ?? '')) return;
  if (env.npm_config_global === 'true' && env._PACOTE_NO_PREPARE_) undoLinkToClone();

  // These were meant for the npm that installs or packs Pier, and not for the one that installs its dependencies.
  for (const name of ['global', 'dry_run', 'json']) delete env[`npm_config_${name}`];
  await installDependencies();
  await buildApp();
  const { completeForNpm } = await import('./npm.ts'); // It needs the dependencies.
  await completeForNpm(dist);
}
