import { type Fields, fieldsOf, isFields } from '../../../shared/fields.ts';
import { freeName, nameSchema } from '../../../shared/name.ts';
import { type FieldPath, mapStrings } from '../../platform/map-strings.ts';
import type { Bundle } from '../bundle.ts';
import { withOpenParts } from './built-in-provider.ts';
import { LIMITS, requireCount } from './limits.ts';
import { ProviderMender } from './provider-mender.ts';
import { type Reading, validName } from './reading.ts';
import { fromPiSyntax } from './values.ts';

const PROVIDER_FIELDS = ['baseUrl', 'apiKey', 'api', 'models', 'modelOverrides'];

const isProvider = (entry: unknown): boolean => isFields(entry) && PROVIDER_FIELDS.some((field) => field in entry);

export const hasProviders = (document: Fields): boolean =>
  'providers' in document || Object.values(document).some(isProvider);

/** Of pi's models.json, or of the bare object of providers that Paperclip takes. */
export function providersIn({ notes }: Bundle, file: string, document: Fields): Fields {
  const { providers, compaction: _setting, ...beside } = document;
  if (providers === undefined) return document;
  if (!isFields(providers)) notes.push(`${file}: “providers” must be an object by name, so it is left out.`);
  const own = fieldsOf(providers);
  // A brace in the wrong place is easy to miss, and pi says nothing.
  const strays = Object.entries(beside).filter(([id, entry]) => isProvider(entry) && !Object.hasOwn(own, id));
  for (const [id] of strays) notes.push(`${file}: “${id}” stands outside “providers”, and is read as one of them.`);
  return { ...own, ...Object.fromEntries(strays) };
}

export const isSecretPlace = (path: FieldPath): boolean => path.at(-1) === 'apiKey' || path.at(-2) === 'headers';

/** `convert` brings a key or a header into pi's syntax. */
export async function addGateways(
  reading: Reading,
  file: string,
  providers: Fields,
  convert = fromPiSyntax,
): Promise<void> {
  const { gateways, notes } = reading.bundle;
  requireCount('providers', Object.keys(gateways).length + Object.keys(providers).length, LIMITS.gateways);
  const mender = new ProviderMender(reading);
  for (const [written, entry] of Object.entries(providers)) {
    if (written === '$schema') continue;
    const origin = `${file}, “${written}”`;
    if (!isFields(entry)) notes.push(`${origin} is not an object, so it is left out.`);
    const mended =
      isFields(entry) && (await mender.mend(origin, written, withOpenParts(reading, origin, written, entry)));
    if (!mended) continue;
    const id = freeName(nameSchema.safeParse(written).data ?? validName(written, 'gateway'), Object.keys(gateways));
    if (id !== written) notes.push(`${origin} is named “${id}” here, since a gateway’s name is also its file’s.`);
    gateways[id] = mapStrings(mended, (text, path) => (isSecretPlace(path) ? convert(text) : text));
  }
}

/** As `gateway/id`: those that the bundle lists, in its order. */
export function listedModels({ bundle }: Reading): string[] {
  return Object.entries(bundle.gateways).flatMap(([gateway, { models }]) =>
    (Array.isArray(models) ? models : []).map((model) => `${gateway}/${fieldsOf(model).id}`),
  );
}
