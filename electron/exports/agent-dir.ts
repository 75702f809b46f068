import { splitModel } from '../../shared/models.ts';
import { isRemotePackage } from '../../shared/packages.ts';
import type { Foundation } from '../core.ts';
import type { Provider } from '../gateways/provider.ts';
import { secretSites } from '../gateways/secret-sites.ts';
import { type BundleFile, RESOURCE_LISTS } from '../imports/bundle.ts';
import { ProfileResources } from '../launch/profile-resources.ts';
import { mapStrings } from '../platform/map-strings.ts';
import { TO_THE_AGENT } from '../profiles/entries.ts';
import type { Profile, Server } from '../profiles/profile-file.ts';
import { escapeLiteral, expandVariables, parseStoredValue } from '../secrets/references.ts';
import { gatewayOwner, type Owner, type Secrets } from '../secrets/secrets.ts';
import { serverOwner } from '../secrets/server-routes.ts';
import { allSlots, slotOf } from '../secrets/slots.ts';
import { requireReviews } from '../trust/reviews.ts';
import { describeLosses, plainProvider, requirePinnedModel } from './plain-pi.ts';
import { gatherResources } from './resources.ts';
import type { StoredProfile } from './stored-profile.ts';
import { asJson, textFile } from './text-files.ts';

const CARRIED = ['model', 'thinking', 'thinking_levels', 'cycle_models', 'gateways', 'tools', 'mcp', ...RESOURCE_LISTS];

/** In pi's own `extensions/`, a module that is only imported would be loaded as an extension too. */
function inFilesFolder(written: string): string {
  return isRemotePackage(written) ? written : `files/${written}`;
}

/** The secret as pi must find it written: otherwise it would expand a `$` and run what follows a `!`. */
async function writtenOut(secrets: Secrets, stored: string, owner: Owner, origin: string): Promise<string> {
  return escapeLiteral(await secrets.resolve(slotOf(parseStoredValue(stored), origin), owner, origin, true));
}

async function providerWithKeys(secrets: Secrets, id: string, provider: Provider): Promise<Provider> {
  const written = new Map<string, string>();
  for (const { path, text, origin } of secretSites({ ...provider }))
    written.set(path.join('\0'), await writtenOut(secrets, text, gatewayOwner(id), origin));
  return plainProvider(mapStrings(provider, (text, path) => written.get(path.join('\0')) ?? text));
}

async function serverWithKeys(secrets: Secrets, owner: Owner, server: Server): Promise<object> {
  const { bridge: _bridge, allow_read_only: _allowed, headers, env, args, ...fields } = server;
  const origin = server.url ? new URL(server.url).origin : TO_THE_AGENT;
  const entries: Record<string, string> = {};
  for (const [name, stored] of Object.entries(server.url ? headers : env)) {
    // A command's variables are those of whoever starts pi, which expands them itself.
    const isLeftToPi = !server.url && parseStoredValue(stored).kind !== 'keychain';
    entries[name] = isLeftToPi ? inPiSyntax(stored) : await writtenOut(secrets, stored, owner, origin);
  }
  return server.url ? { ...fields, headers: entries } : { ...fields, args, env: entries };
}

function inPiSyntax(stored: string): string {
  if (parseStoredValue(stored).kind !== 'variables') return stored;
  return escapeLiteral(expandVariables(stored, (name) => `\0${name}}`)).replaceAll('\0', () => '${');
}

function enabledServers({ mcp }: Profile): [string, Server][] {
  return Object.entries(mcp).filter(([, { enabled }]) => enabled);
}

/** Whose secrets an agent dir would hold, in the user's terms. */
export function keyOwners({ profile, gateways }: StoredProfile): string[] {
  const holdsSecret = ({ headers, env }: Server): boolean =>
    Object.values({ ...headers, ...env }).some((stored) => parseStoredValue(stored).kind !== 'literal');
  return [
    ...gateways.flatMap(({ id, provider }) => (provider && allSlots(provider).length > 0 ? gatewayOwner(id) : [])),
    ...enabledServers(profile).flatMap(([name, server]) =>
      holdsSecret(server) ? serverOwner(profile.name, name) : [],
    ),
  ].map(({ label }) => label);
}

/** The files of a folder for PI_CODING_AGENT_DIR, with the keys written in. */
export async function renderAgentDir(
  { home, packages, secrets, trust }: Foundation,
  stored: StoredProfile,
): Promise<{ files: BundleFile[]; notes: string[] }> {
  const { profile, prompts, gateways } = stored;
  const model = splitModel(requirePinnedModel(stored));
  // That pi will run the profile's code unasked.
  const own = new ProfileResources(profile, home, packages).reviewables;
  await requireReviews(trust, { scope: { profile: profile.name }, own }, false);
  const resources = await gatherResources(stored);

  const providers: Record<string, Provider> = {};
  for (const { id, provider } of gateways) if (provider) providers[id] = await providerWithKeys(secrets, id, provider);
  const mcpServers: Record<string, object> = {};
  for (const [name, server] of enabledServers(profile))
    mcpServers[name] = await serverWithKeys(secrets, serverOwner(profile.name, name), server);

  const settings = {
    defaultProvider: model.gateway,
    defaultModel: model.id,
    defaultThinkingLevel: profile.thinking,
    modelThinkingLevels: profile.thinking ? undefined : profile.thinking_levels,
    // pi passes over a default model that this list lacks.
    enabledModels: profile.cycle_models.length > 0 ? [...new Set([profile.model, ...profile.cycle_models])] : undefined,
    defaultTools: profile.tools,
    cacheWarming: 'streaming', // pi's default makes paid requests while idle.
    ...Object.fromEntries(
      RESOURCE_LISTS.map((list) => [list, (resources.document[list] as string[] | undefined)?.map(inFilesFolder)]),
    ),
  };
  const bridged = enabledServers(profile).flatMap(([name, { bridge }]) =>
    bridge ? `pi’s own client will reach “${name}”, so its tools are named mcp__${name}__… and it has no prompts.` : [],
  );
  return {
    files: [
      ...resources.files.map((file) => ({ ...file, path: inFilesFolder(file.path) })),
      ...Object.entries(prompts).map(([name, words]) => textFile(name, words)),
      textFile('.gitignore', '*\n'),
      textFile('models.json', asJson({ providers })),
      textFile('settings.json', asJson(settings)),
      ...(Object.keys(mcpServers).length > 0 ? [textFile('mcp.json', asJson({ mcpServers }))] : []),
    ],
    notes: [...describeLosses(stored, CARRIED), ...bridged, ...resources.notes],
  };
}
