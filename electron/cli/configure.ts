import { resolve } from 'node:path';
import type { ApiKind } from '../../shared/models.ts';
import type { PermissionMode } from '../../shared/permissions.ts';
import { expandTilde } from '../platform/paths.ts';
import { connect } from './connect.ts';
import { readSecret } from './input.ts';
import { noteProblem, print, printJson } from './output.ts';

interface GatewayOptions {
  url?: string;
  model?: string[];
  api?: ApiKind;
  keyStdin?: boolean;
  json?: boolean;
}

interface ProfileOptions {
  model: string;
  cwd?: string;
  permissions?: PermissionMode;
  json?: boolean;
}

export async function addGateway(id: string, { url, model, api, keyStdin, json }: GatewayOptions): Promise<void> {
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

export async function addProfile(name: string, { json, cwd, ...options }: ProfileOptions): Promise<void> {
  const profile = await (await connect()).call('profiles.add', {
    name,
    ...options,
    cwd: cwd && resolve(expandTilde(cwd)),
  });
  if (json) printJson(profile);
  else print(`Added the profile “${profile.name}”: ${profile.path}\n`);
}
