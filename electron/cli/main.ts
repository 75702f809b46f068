#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { problemOf } from '../../shared/problem.ts';
import { cwdOption, jsonOption, modelOption, permissionsOption, profileOption, timeoutOption } from './options.ts';
import { exitCodeFor, noteProblem } from './output.ts';
import { run } from './run.ts';

const program = new Command('pier')
  .description('Runs the pi coding agent through Pier. With no command, opens the manager.')
  .version(manifest.version)
  .showHelpAfterError('(add --help to see the usage)')
  .exitOverride();

program
  .command('run')
  .description('run one turn and print the reply')
  .argument('<prompt...>', 'the prompt; a first or last word - stands for standard input')
  .addOption(profileOption())
  .addOption(modelOption())
  .addOption(cwdOption())
  .addOption(permissionsOption())
  .option('--conversation <id|name>', 'continue a conversation; a name, such as an address, starts its own')
  .addOption(timeoutOption('turn'))
  .addOption(jsonOption())
  .addOption(new Option('--stream', 'print every event as a line of JSON').conflicts('json'))
  .action(run);

async function main(): Promise<void> {
  const [command] = process.argv.slice(2);
  try {
    // A turn does not wait for the code of the other commands.
    if (command !== 'run') (await import('./commands.ts')).addCommands(program);
    if (command === undefined) await (await import('./app-commands.ts')).openManager();
    else await program.parseAsync(process.argv, { from: 'node' });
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
