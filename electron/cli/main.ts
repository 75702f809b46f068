#!/usr/bin/env node
import { Argument, Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { problemOf } from '../../shared/problem.ts';
import { openManager, quit, status, toggleQuick } from './app-commands.ts';
import { addDiagnosticsCommand } from './diagnostics-command.ts';
import { addDoctorCommand } from './doctor-command.ts';
import { addExportCommand } from './export-command.ts';
import { addGatewayCommands } from './gateway-commands.ts';
import { addImportCommand } from './import-command.ts';
import { addInstallCommands } from './install-commands.ts';
import { LISTS, list } from './list.ts';
import { jsonOption, permissionsOption, timeoutOption } from './options.ts';
import { exitCodeFor, noteProblem } from './output.ts';
import { addPiCommand } from './pi-command.ts';
import { addProbeCommand } from './probe-command.ts';
import { addProfileCommands } from './profile-commands.ts';
import { addProposalCommand } from './proposal-command.ts';
import { run } from './run.ts';
import { addScheduleCommands } from './schedule-commands.ts';
import { addSearchCommand } from './search-command.ts';
import { addTaskCommand } from './task-command.ts';
import { addTrustCommand } from './trust-command.ts';

const program = new Command('pier')
  .description('Runs the pi coding agent through Pier. With no command, opens the manager.')
  .version(manifest.version)
  .showHelpAfterError('(add --help to see the usage)')
  .exitOverride();

program.command('quick').description('show or hide the quick prompt').action(toggleQuick);

program
  .command('run')
  .description('run one turn and print the reply')
  .argument('<prompt...>', 'the prompt; a first or last word - stands for standard input')
  .option('--profile <name>', 'default: the profile chosen in the tray')
  .option('--model <gateway/model>', 'default: the profile’s model')
  .option('--cwd <dir>', 'default: the profile’s folder, or else the current one')
  .addOption(permissionsOption())
  .option('--conversation <id|name>', 'continue a conversation; a name, such as an address, starts its own')
  .addOption(timeoutOption('turn'))
  .addOption(jsonOption())
  .addOption(new Option('--stream', 'print every event as a line of JSON').conflicts('json'))
  .action(run);

addGatewayCommands(program);
addProfileCommands(program);
addTrustCommand(program);
addPiCommand(program);
addDoctorCommand(program);
addDiagnosticsCommand(program);
addInstallCommands(program);
addSearchCommand(program);
addScheduleCommands(program);
addProposalCommand(program);
addTaskCommand(program);
addProbeCommand(program);
addExportCommand(program);
addImportCommand(program);

program
  .command('list')
  .description(`list ${LISTS.join(', ')}`)
  .addArgument(new Argument('<what>').choices(LISTS))
  .addOption(jsonOption())
  .action(list);

program
  .command('status')
  .description('show the app, its keychain and its pi processes')
  .option('--no-start', 'fail if Pier is not running, rather than start it')
  .addOption(jsonOption())
  .action(status);

program.command('quit').description('stop Pier and all that it started').action(quit);

async function main(): Promise<void> {
  try {
    await (process.argv.length > 2 ? program.parseAsync(process.argv, { from: 'node' }) : openManager());
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else {
      noteProblem(problemOf(error));
      process.exitCode = exitCodeFor(problemOf(error));
    }
  }
  // The open socket would keep Node alive. Pipes are written asynchronously, so let them drain first.
  process.stdout.write('', () => process.stderr.write('', () => process.exit()));
}

// A reader such as `head` has left. Leaving too aborts the turn.
process.stdout.on('error', () => process.exit(1));
void main();
