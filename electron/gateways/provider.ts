import type { ApiKind, ModelFacts } from '../../shared/models.ts';

/** The fields that the provider and each of its models may set. */
interface Settings {
  baseUrl?: string;
  api?: ApiKind;
  headers?: Record<string, string>;
  inputLimits?: { images?: { resize?: Record<string, number> } };
}

export interface Model extends Settings, ModelFacts {}

export const OVERRIDE_FIELDS = ['modelOverrides', 'imageModelOverrides', 'classifierModelOverrides'] as const;

/** An entry of pi's models.json, checked. Only the fields that Pier acts on are typed; the others ride along. */
export interface Provider
  extends Settings,
    Partial<Record<(typeof OVERRIDE_FIELDS)[number], Record<string, Settings>>> {
  name?: string;
  baseUrl: string;
  api: ApiKind;
  apiKey?: string;
  authHeader?: boolean;
  /** Pier's own: the header in which the key is sent as a bearer token, in place of the API kind's. */
  bearerHeader?: string;
  /** Pier's own: the preset that it was made from. */
  preset?: string;
  /** Pier's own: the bundle that it came with. */
  bundle?: string;
  models: Model[];
}

/** The provider, and each part of it that has a URL, an API kind or headers of its own, with a stable name. */
export function settingHolders(provider: Provider): [name: string, settings: Settings][] {
  const models = provider.models.map((model): [string, Settings] => [`models/${model.id}`, model]);
  const overrides = OVERRIDE_FIELDS.flatMap((field) =>
    Object.entries(provider[field] ?? {}).map(([id, settings]): [string, Settings] => [`${field}/${id}`, settings]),
  );
  return [
    ['gateway', provider],
    ...[...models, ...overrides].filter(([, own]) => own.baseUrl || own.api || own.headers),
  ];
}
