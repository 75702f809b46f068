import { type Command, Option } from 'commander';
import { type DryRun, describeDeployment } from '../../shared/conformance.ts';
import { fromHere } from '../platform/paths.ts';
import { connect } from './connect.ts';
import { jsonOption } from './options.ts';
import { note, print, printJson, printTable } from './output.ts';

interface DeployOptions {
  dryRun?: boolean;
  replace?: boolean;
  withdraw?: boolean;
  json?: boolean;
}

function printDryRun({ checks, warnings, deployments, launchJson }: DryRun): void {
  printTable(
    checks.map(({ label, path, fault }) =>
      fault ? [`✗ ${label}`, `${fault.message} ${fault.hint}`] : [`✓ ${label}`, path],
    ),
  );
  for (const warning of warnings) print(`! ${warning}\n`);
  for (const deployment of deployments)
    print(`\n${deployment.path}: ${describeDeployment(deployment)}.\n${deployment.diff}`);
  if (deployments.length === 0) print(`\n${launchJson}`);
}

async function deploy(name: string, folder: string | undefined, { json, ...options }: DeployOptions): Promise<void> {
  const client = await connect();
  const site = { name, workspace: folder && fromHere(folder) };
  if (options.dryRun) {
    const result = await client.call('guards.dryRun', site);
    process.exitCode = result.ok ? 0 : 1;
    return json ? printJson(result) : printDryRun(result);
  }
  if (options.withdraw) {
    await client.call('guards.withdraw', site);
    return json ? printJson({ withdrawn: true }) : note(`“${name}” is no longer deployed there.`);
  }
  const { workspace, path, diff } = await client.call('guards.deploy', { ...site, replace: options.replace });
  if (json) return printJson({ workspace, path, diff });
  print(diff);
  note(diff ? `Deployed ${path}.` : `${path} is up to date.`);
}

export function addDeployCommand(program: Command): void {
  program
    .command('deploy')
    .description('write a guarded profile’s contract to a workspace’s .pi/launch.json')
    .argument('<profile>')
    .argument('[workspace]', 'default: the profile’s folder')
    .option('--dry-run', 'check every path and show the diff, but write nothing')
    .option('--replace', 'overwrite a launch.json that is not this profile’s')
    .addOption(new Option('--withdraw', 'remove it from the workspace').conflicts(['dryRun', 'replace']))
    .addOption(jsonOption())
    .action(deploy);
}
