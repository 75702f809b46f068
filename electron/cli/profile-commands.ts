import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { PermissionMode } from '../../shared/permissions.ts';
import { expandTilde } from '../platform/paths.ts';
import { connect } from './connect.ts';
import { jsonOption, permissionsOption } from './options.ts';
import { print, printJson } from './output.ts';

interface ProfileOptions {
  model: string;
  pi?: string;
  cwd?: string;
  permissions?: PermissionMode;
  json?: boolean;
}

async function addProfile(name: string, { json, cwd, ...options }: ProfileOptions): Promise<void> {
  const profile = await (await connect()).call('profiles.add', {
    name,
    ...options,
    cwd: cwd && resolve(expandTilde(cwd)),
  });
  if (json) printJson(profile);
  else print(`Added the profile “${profile.name}”: ${profile.path}\n`);
}

export function addProfileCommands(program: Command): void {
  program
    .command('profile')
    .description('set up profiles')
    .command('add')
    .description('add a profile')
    .argument('<name>')
    .requiredOption('--model <gateway/model>', 'the model that it uses')
    .option('--pi <version>', 'the install that it runs on: a version, or the path of a pi on this machine')
    .option('--cwd <dir>', 'its working folder')
    .addOption(permissionsOption())
    .addOption(jsonOption())
    .action(addProfile);
}
