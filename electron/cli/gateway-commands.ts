import { type Command, Option } from 'commander';
import type { Client } from '../../shared/client.ts';
import type { KeyEntry } from '../../shared/gateway.ts';
import { describeRefresh, profilesUsing, unknownPreset } from '../../shared/gateway-text.ts';
import { API_KINDS, type ApiKind, DEFAULT_API_KIND } from '../../shared/models.ts';
import { PierError } from '../../shared/problem.ts';
import { counted } from '../../shared/text.ts';
import { connect } from './connect.ts';
import { readSecret } from './input.ts';
import { jsonOption } from './options.ts';
import { note, noteProblem, print, printJson, printTable } from './output.ts';

interface Output {
  json?: boolean;
}

interface GatewayOptions extends Output {
  url?: string;
  preset?: string;
  model?: string[];
  api?: ApiKind;
  keyStdin?: boolean;
  keyEnv?: string;
  keyCommand?: string;
}

async function readKey({ keyStdin, keyEnv, keyCommand }: GatewayOptions): Promise<KeyEntry | undefined> {
  if (keyEnv !== undefined) return { from: 'variable', text: keyEnv };
  if (keyCommand !== undefined) return { from: 'command', text: keyCommand };
  return keyStdin ? { from: 'paste', text: await readSecret('Key: ') } : undefined;
}

async function presetUrl(client: Client, preset: string | undefined): Promise<string | undefined> {
  if (preset === undefined) return undefined;
  const url = (await client.call('gateways.presets', {})).find(({ id }) => id === preset)?.endpoint?.baseUrl;
  if (url) return url;
  throw new PierError(unknownPreset(preset));
}

async function addGateway(id: string, options: GatewayOptions): Promise<void> {
  const { url, preset, model, json } = options;
  const key = await readKey(options);
  const client = await connect();
  const stored = (await client.read('gateways')).find((gateway) => gateway.id === id);
  const api = options.api ?? (model && !stored && !preset ? DEFAULT_API_KIND : undefined);
  const endpoint = { preset, baseUrl: url ?? (await presetUrl(client, preset)) ?? stored?.baseUrl ?? '', api, key };
  const found = stored || model ? undefined : await client.call('gateways.discover', endpoint);
  if (found?.note) note(found.note);
  const models = found?.models ?? model?.flatMap((ids) => ids.split(','));
  const gateway = await client.call('gateways.save', { ...endpoint, ...found, mode: 'merge', id, models });

  const keychainProblems =
    gateway.key === 'memory' ? (await client.read('status')).problems.filter(({ code }) => code === 'key') : [];
  for (const problem of [...keychainProblems, ...gateway.problems]) noteProblem(problem);
  if (json) return printJson(gateway);
  print(`Saved the gateway “${id}”${gateway.key === 'keychain' ? ', with its key in the system keychain' : ''}.\n`);
  if (found)
    note(
      `It has ${counted(found.models.length, 'model')}. Next: pier profile add ${id} --model ${id}/${found.defaultModel}`,
    );
}

async function refreshGateway(id: string, { json }: Output): Promise<void> {
  const refresh = await (await connect()).call('gateways.refresh', { id });
  if (json) printJson(refresh);
  else print(`${describeRefresh(refresh)}\n`);
}

async function removeGateway(id: string, { json }: Output): Promise<void> {
  const client = await connect();
  const profiles = profilesUsing(id, await client.read('profiles'));
  await client.call('gateways.remove', { id });
  if (profiles.length > 0) note(`These profiles used it, and need another model: ${profiles.join(', ')}.`);
  if (json) printJson({ id, profiles });
  else print(`Removed the gateway “${id}”.\n`);
}

async function listPresets({ json }: Output): Promise<void> {
  const presets = (await (await connect()).call('gateways.presets', {})).filter(({ endpoint }) => endpoint);
  if (json) return printJson(presets);
  printTable([['ID', 'NAME', 'URL'], ...presets.map(({ id, name, endpoint }) => [id, name, endpoint?.baseUrl ?? ''])]);
}

export function addGatewayCommands(program: Command): void {
  const gateway = program.command('gateway').description('set up gateways');
  gateway
    .command('add')
    .description('add a gateway, or give a stored one a new key, URL or more models')
    .argument('<id>')
    .option('--url <url>', 'the API’s base URL (required for a new gateway with no preset)')
    .option('--preset <id>', 'a provider or server from `pier gateway presets`')
    .option('--model <id...>', 'the models that it serves; left out, a new gateway is asked for them')
    .addOption(
      new Option('--api <kind>', `default: what is discovered, or else ${DEFAULT_API_KIND}`).choices(API_KINDS),
    )
    .option('--key-stdin', 'read its key from standard input, into the system keychain')
    .addOption(
      new Option('--key-env <name>', 'take its key from this variable of your login shell').conflicts('keyStdin'),
    )
    .addOption(
      new Option('--key-command <command>', 'take its key from what this command prints').conflicts([
        'keyStdin',
        'keyEnv',
      ]),
    )
    .addOption(jsonOption())
    .action(addGateway);
  gateway
    .command('refresh')
    .description('add the models that a gateway has gained')
    .argument('<id>')
    .addOption(jsonOption())
    .action(refreshGateway);
  gateway
    .command('remove')
    .description('delete a gateway; its keys go when Pier quits')
    .argument('<id>')
    .addOption(jsonOption())
    .action(removeGateway);
  gateway
    .command('presets')
    .description('list the providers and servers that --preset takes')
    .addOption(jsonOption())
    .action(listPresets);
}
