import { type Command, Option } from 'commander';
import { API_KINDS, type ApiKind, DEFAULT_API_KIND } from '../../shared/models.ts';
import { connect } from './connect.ts';
import { readSecret } from './input.ts';
import { jsonOption } from './options.ts';
import { noteProblem, print, printJson } from './output.ts';

interface GatewayOptions {
  url?: string;
  model?: string[];
  api?: ApiKind;
  keyStdin?: boolean;
  json?: boolean;
}

async function addGateway(id: string, { url, model, api, keyStdin, json }: GatewayOptions): Promise<void> {
  const key = keyStdin ? await readSecret('Key: ') : undefined;
  const client = await connect();
  const stored = (await client.read('gateways')).find((gateway) => gateway.id === id);
  const baseUrl = url ?? stored?.baseUrl ?? '';
  const models = model?.flatMap((ids) => ids.split(',')) ?? stored?.models.map((known) => known.id) ?? [];
  const gateway = await client.call('gateways.save', { mode: 'merge', id, baseUrl, api, models, key });
  const keychainProblems =
    gateway.key === 'memory' ? (await client.read('status')).problems.filter(({ code }) => code === 'key') : [];
  for (const problem of [...keychainProblems, ...gateway.problems]) noteProblem(problem);
  if (json) printJson(gateway);
  else
    print(
      `Saved the gateway “${gateway.id}”${gateway.key === 'keychain' ? ', with its key in the system keychain' : ''}.\n`,
    );
}

export function addGatewayCommands(program: Command): void {
  program
    .command('gateway')
    .description('set up gateways')
    .command('add')
    .description('add a gateway, or give a stored one a new key, URL or more models')
    .argument('<id>')
    .option('--url <url>', 'the API’s base URL (required for a new gateway)')
    .option('--model <id...>', 'the models that it serves (required for a new gateway)')
    .addOption(new Option('--api <kind>', `default: ${DEFAULT_API_KIND}`).choices(API_KINDS))
    .option('--key-stdin', 'read its key from standard input, into the system keychain')
    .addOption(jsonOption())
    .action(addGateway);
}
