import type { Command } from 'commander';
import { connect } from './connect.ts';
import { jsonOption } from './options.ts';
import { print, printJson } from './output.ts';

async function diagnostics({ json }: { json?: boolean }): Promise<void> {
  const report = await (await connect()).call('diagnostics.report', {});
  if (json) printJson({ report });
  else print(report);
}

export function addDiagnosticsCommand(program: Command): void {
  program
    .command('diagnostics')
    .description('print a report to send with a bug, with no keys or conversations in it')
    .addOption(jsonOption())
    .action(diagnostics);
}
