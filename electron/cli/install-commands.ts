import type { Command } from 'commander';
import type { Client } from '../../shared/client.ts';
import { describeProgress, describeSource, type Install, type InstallProgress } from '../../shared/install.ts';
import { PierError } from '../../shared/problem.ts';
import { fromHere } from '../platform/paths.ts';
import { connect } from './connect.ts';
import { jsonOption } from './options.ts';
import { note, print, printJson, redraw } from './output.ts';

function pathIn(argument: string): string | undefined {
  return /^[.~]|[\\/]/.test(argument) ? fromHere(argument) : undefined;
}

async function download(client: Client, version: string): Promise<Install> {
  const interrupter = new AbortController();
  process.once('SIGINT', () => interrupter.abort());
  // A terminal gets one line that is redrawn, and a log one line for each step.
  let step: InstallProgress['step'] | undefined;
  const onUpdate = (progress: InstallProgress): void => {
    if (process.stderr.isTTY) redraw(describeProgress(progress));
    else if (progress.step !== step) note(describeProgress(progress));
    step = progress.step;
  };
  return client
    .call('installs.install', { version }, { signal: interrupter.signal, onUpdate })
    .finally(() => redraw(''));
}

async function install(what: string, options: { json?: boolean; default?: boolean }): Promise<void> {
  const client = await connect();
  const path = pathIn(what);
  const added = await (path ? client.call('installs.addPath', { path }) : download(client, what));
  if (options.default) await client.call('installs.makeDefault', { id: added.id });
  for (const lack of added.lacks) note(lack);
  if (options.json) return printJson(added);
  const use = options.default ? 'It is the default.' : `A profile pins it as ${added.id}`;
  print(`pi ${added.version} is ready (${describeSource(added)}). ${use}\n`);
}

async function uninstall(what: string, { json, force }: { json?: boolean; force?: boolean }): Promise<void> {
  const client = await connect();
  const id = pathIn(what) ?? what;
  const pinnedBy = await client.call('installs.pinnedBy', { id });
  if (pinnedBy.length > 0 && !force) {
    throw new PierError({
      code: 'conflict',
      message: `pi ${id} is pinned by ${pinnedBy.join(', ')}.`,
      hint: 'Pin another there first, or add --force.',
    });
  }
  const { token } = await client.call('installs.remove', { id });
  if (json) printJson({ id, pinnedBy });
  else print(token ? `Removed pi ${id}.\n` : `Forgot ${id}. Its files are untouched.\n`);
}

export function addInstallCommands(program: Command): void {
  program
    .command('install')
    .description('install a version of pi from your npm registry, or add one that you have')
    .argument('<version|latest|path>', 'a path has a slash in it')
    .option('--default', 'use it for every profile that pins none')
    .addOption(jsonOption())
    .action(install);

  program
    .command('uninstall')
    .description('remove a pi that Pier installed, or forget one that was added by path')
    .argument('<version|path>')
    .option('--force', 'even if a profile pins it')
    .addOption(jsonOption())
    .action(uninstall);
}
