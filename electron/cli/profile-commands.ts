import { type Command, Option } from 'commander';
import type { PermissionMode } from '../../shared/permissions.ts';
import { TEMPLATE_NAMES, type TemplateName } from '../../shared/profile-templates.ts';
import { THINKING_LEVELS, type ThinkingLevel } from '../../shared/thinking.ts';
import { fromHere } from '../platform/paths.ts';
import { connect } from './connect.ts';
import { jsonOption, permissionsOption, repeatable } from './options.ts';
import { print, printJson } from './output.ts';

interface ProfileOptions {
  model?: string;
  fallback?: string[];
  template?: TemplateName;
  thinking?: ThinkingLevel;
  pi?: string;
  cwd?: string;
  permissions?: PermissionMode;
  guarded?: boolean;
  sandbox?: boolean;
  ssh?: string;
  json?: boolean;
}

async function addProfile(
  name: string,
  { json, fallback, cwd, pi, guarded, sandbox, ssh, ...options }: ProfileOptions,
): Promise<void> {
  const profile = await (await connect()).call('profiles.add', {
    name,
    ...options,
    fallback_models: fallback,
    ...(guarded && { template: 'guarded' }),
    ...(sandbox && { sandbox: {} }),
    pi: pi && /[\\/]/.test(pi) ? fromHere(pi) : pi,
    ...(ssh !== undefined && { ssh: { host: ssh } }),
    cwd: cwd && (ssh ? cwd : fromHere(cwd)),
  });
  if (json) printJson(profile);
  else print(`Added the profile “${profile.name}”, on ${profile.model}: ${profile.path}\n`);
}

export function addProfileCommands(program: Command): void {
  program
    .command('profile')
    .description('set up profiles')
    .command('add')
    .description('add a profile')
    .argument('<name>')
    .option('--model <gateway/model>', 'default: the one that pi would choose')
    .option('--fallback <gateway/model>', 'answers when those before it cannot (repeatable)', repeatable)
    .addOption(new Option('--template <name>', 'what it starts from').choices(TEMPLATE_NAMES))
    .addOption(new Option('--guarded', 'a narrow agent that only reads its folder and skills').conflicts('template'))
    .option('--sandbox', 'run its shell commands in the OS sandbox')
    .option('--ssh <host>', 'run it on this SSH host, where --cwd then is too')
    .addOption(new Option('--thinking <level>', 'how hard the model thinks').choices(THINKING_LEVELS))
    .option('--pi <version>', 'the install that it runs on: a version, or the path of a pi on this machine')
    .option('--cwd <dir>', 'its working folder')
    .addOption(permissionsOption())
    .addOption(jsonOption())
    .action(addProfile);
}
