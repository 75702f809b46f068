import { isCredentialValue } from '../../shared/credentials.ts';
import type { Fields } from '../../shared/fields.ts';
import { originOf } from '../../shared/links.ts';
import { capitalized } from '../../shared/text.ts';
import { OVERRIDE_FIELDS } from '../gateways/provider.ts';
import { isSecretEntry, TO_THE_AGENT } from '../profiles/entries.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { isSecretHeader } from '../secrets/slots.ts';
import { fieldsIn, keyOf, type Path, setIn, valueIn } from './document-paths.ts';

/** A place where a secret stands, or a reference to one, and the origin that would get it. */
export interface Site {
  path: Path;
  text: string;
  origin: string;
}

/** Gateways by their ids in the bundle, each with its models by key, and a profile's document. */
export type Documents = { gateways: Record<string, Fields>; profile: Fields };

/** The mark keeps an id that looks like a number in its place. */
export const modelKey = (id: string): string => `#${id}`;
export const modelIds = (gateway: unknown): string[] =>
  Object.keys(fieldsIn(gateway, 'models')).map((key) => key.slice(1));

/** So that a merge, and a site's path, know a model by its id and not by its place. */
export function withKeyedModels(gateway: Fields): Fields {
  const models = (Array.isArray(gateway.models) ? gateway.models : []).filter((model) => typeof model?.id === 'string');
  return { ...gateway, models: Object.fromEntries(models.map((model) => [modelKey(model.id), model])) };
}

function entrySites(tree: Fields, at: Path, origin: string, isSecret: typeof isSecretHeader): Site[] {
  return Object.entries(fieldsIn(tree, ...at)).flatMap(([name, text]) =>
    typeof text === 'string' && (isSecret(name, text) || isCredentialValue(text))
      ? { path: [...at, name], text, origin }
      : [],
  );
}

export function gatewaySites(gateway: Fields): Site[] {
  const parts = ['models', ...OVERRIDE_FIELDS].flatMap((field) =>
    Object.keys(fieldsIn(gateway, field)).map((key) => [field, key]),
  );
  return [[], ...parts].flatMap((at) => {
    const { baseUrl = gateway.baseUrl, apiKey, headers } = fieldsIn(gateway, ...at);
    if (!apiKey && !headers) return [];
    const origin = originOf(baseUrl);
    const key = typeof apiKey === 'string' ? [{ path: [...at, 'apiKey'], text: apiKey, origin }] : [];
    return [...key, ...entrySites(gateway, [...at, 'headers'], origin, isSecretHeader)];
  });
}

export function profileSites(profile: Fields): Site[] {
  const isSecret = (name: string, text: string): boolean =>
    parseStoredValue(text).kind !== 'literal' || isSecretEntry(name, text);
  const tables = ['mcp', 'http_tools'].flatMap((field) =>
    Object.keys(fieldsIn(profile, field)).map((name) => [field, name]),
  );
  return [[], ...tables].flatMap((at) => [
    ...entrySites(profile, [...at, 'env'], TO_THE_AGENT, isSecret),
    ...entrySites(profile, [...at, 'headers'], originOf(valueIn(profile, [...at, 'url'])), isSecret),
  ]);
}

export function sitesIn({ gateways, profile }: Documents): Site[] {
  const within = (at: Path, sites: Site[]): Site[] => sites.map((site) => ({ ...site, path: [...at, ...site.path] }));
  return [
    ...Object.entries(gateways).flatMap(([id, gateway]) => within(['gateways', id], gatewaySites(gateway))),
    ...within(['profile'], profileSites(profile)),
  ];
}

export const byPath = (sites: Site[]): Map<string, Site> => new Map(sites.map((site) => [keyOf(site.path), site]));

/** "the key of the gateway “work”", for a path from the top of `Documents`. */
export function describeSite(path: Path, gatewayIds?: Map<string, string>): string {
  const [top, part = '', name] = path;
  const last = path.at(-1);
  const subject = { headers: `the header ${last}`, env: `the variable ${last}` }[path.at(-2) as 'env'] ?? 'the key';
  if (top === 'gateways')
    return `${path.length === 3 ? 'the key' : subject} of the gateway “${gatewayIds?.get(part) ?? part}”`;
  if (part === 'env') return `the agent’s variable ${last}`;
  return `${subject} of the ${part === 'mcp' ? 'MCP server' : 'HTTP tool'} “${name}”`;
}

/**
 * A merge can pair one side's secret with the other side's URL. Such a secret is put back as the user had it, or taken
 * out. Returns those that were taken out.
 */
export function unpairSecrets(find: (tree: Fields) => Site[], merged: Fields, ours: Fields, theirs: Fields): Site[] {
  const [own, offered] = [byPath(find(ours)), byPath(find(theirs))];
  return find(merged).filter(({ path, text, origin }) => {
    const [mine, given] = [own, offered].map((sites) => sites.get(keyOf(path)));
    if (given?.text === text && given.origin === origin) return false;
    setIn(merged, path, mine?.origin === origin ? mine.text : undefined);
    return mine?.origin !== origin;
  });
}

export function unpairedNote(at: Path, { path, origin }: Site): string {
  return `${capitalized(describeSite([...at, ...path]))} was meant for another host than ${origin}, so it has to be entered again.`;
}
