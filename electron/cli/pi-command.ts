import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Command } from 'commander';
import type { TerminalLaunch } from '../../shared/launch.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { fromHere } from '../platform/paths.ts';
import { withPathInCapitals } from '../platform/windows.ts';
import { connect } from './connect.ts';
import { hasTerminal } from './input.ts';
import { cwdOption, modelOption, permissionsOption, profileOption } from './options.ts';
import { note } from './output.ts';
import { withReviews } from './review.ts';

interface PiOptions {
  profile?: string;
  conversation?: string;
  model?: string;
  cwd?: string;
  permissions?: PermissionMode;
}

async function openPi(args: string[], { cwd, ...options }: PiOptions): Promise<void> {
  const client = await connect();
  const variables = process.env as Record<string, string>;
  const input = {
    ...options,
    args,
    cwd: cwd && fromHere(cwd),
    callerCwd: process.cwd(),
    variables: process.platform === 'win32' ? withPathInCapitals(variables) : variables,
    canApprove: hasTerminal(),
  };
  // The call stays open until this process ends, and pi's lease with it.
  const launch = await withReviews(
    client,
    () =>
      new Promise<TerminalLaunch>((onUpdate, reject) =>
        client.call('terminal.open', input, { onUpdate }).catch(reject),
      ),
  );
  for (const notice of launch.notices) note(notice);

  const [file, ...rest] = launch.command;
  const pi = spawn(file, rest, { cwd: launch.cwd, env: launch.env, stdio: 'inherit' });
  process.on('SIGINT', () => {}); // The terminal sends it to pi too.
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => pi.kill(signal));
  const [code] = await once(pi, 'exit');
  process.exitCode = code ?? 1;
}

export function addPiCommand(program: Command): void {
  program
    .command('pi')
    .description('open pi’s own terminal UI with a profile, its keys and its gate')
    .argument('[args...]', 'for pi, after --')
    .addOption(profileOption())
    .option('--conversation <id>', 'carry on a conversation, which Pier lets go of meanwhile')
    .addOption(modelOption())
    .addOption(cwdOption())
    .addOption(permissionsOption())
    .action(openPi);
}
