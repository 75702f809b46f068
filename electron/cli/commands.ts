import { Argument, type Command } from 'commander';
import { quit, status, toggleQuick } from './app-commands.ts';
import { addDeployCommand } from './deploy-command.ts';
import { addDiagnosticsCommand } from './diagnostics-command.ts';
import { addDoctorCommand } from './doctor-command.ts';
import { addExportCommand } from './export-command.ts';
import { addGatewayCommands } from './gateway-commands.ts';
import { addImportCommand } from './import-command.ts';
import { addInstallCommands } from './install-commands.ts';
import { LISTS, list } from './list.ts';
import { jsonOption } from './options.ts';
import { addPiCommand } from './pi-command.ts';
import { addProbeCommand } from './probe-command.ts';
import { addProfileCommands } from './profile-commands.ts';
import { addProposalCommand } from './proposal-command.ts';
import { addScheduleCommands } from './schedule-commands.ts';
import { addSearchCommand } from './search-command.ts';
import { addTaskCommand } from './task-command.ts';
import { addTrustCommand } from './trust-command.ts';

/** All but `run`. */
export function addCommands(program: Command): void {
  program.command('quick').description('show or hide the quick prompt').action(toggleQuick);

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
  addDeployCommand(program);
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
}
