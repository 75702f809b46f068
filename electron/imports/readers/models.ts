import { type Fields, isFields } from '../../../shared/field-spec.ts';
import { freeName } from '../../../shared/gateway-url.ts';
import { nameSchema } from '../../../shared/name.ts';
import { fieldsOf, mapStrings } from './documents.ts';
import { LIMITS, requireCount } from './limits.ts';
import { type Reading, validName } from './reading.ts';
import { fromPiSyntax } from './values.ts';

const PROVIDER_FIELDS = ['baseUrl', 'apiKey', 'api', 'models', 'modelOverrides'];

/** pi's models.json, or the bare object of providers that Paperclip takes. */
export function providersIn(document: Fields): Fields | undefined {
  if (isFields(document.providers)) return document.providers;
  const isProvider = (entry: unknown): boolean => isFields(entry) && PROVIDER_FIELDS.some((field) => field in entry);
  return Object.values(document).some(isProvider) ? document : undefined;
}

export const isSecretPlace = (path: string[]): boolean => path.at(-1) === 'apiKey' || path.at(-2) === 'headers';

/** `convert` brings a key or a header into pi's syntax. */
export function addGateways({ bundle }: Reading, file: string, providers: Fields, convert = fromPiSyntax): void {
  requireCount('providers', Object.keys(providers).length, LIMITS.gateways);
  for (const [written, entry] of Object.entries(providers)) {
    if (!isFields(entry)) {
      bundle.notes.push(`${file}: “${written}” is not an object, so it is left out.`);
      continue;
    }
    const wanted = nameSchema.safeParse(written).data ?? validName(written, 'gateway');
    const id = freeName(wanted, Object.keys(bundle.gateways));
    bundle.gateways[id] = mapStrings(entry, (text, path) => (isSecretPlace(path) ? convert(text) : text));
  }
}

/** As `gateway/id`: those that the bundle lists, in its order. */
export function listedModels({ bundle }: Reading): string[] {
  return Object.entries(bundle.gateways).flatMap(([gateway, { models }]) =>
    (Array.isArray(models) ? models : []).map((model) => `${gateway}/${fieldsOf(model).id}`),
  );
}
