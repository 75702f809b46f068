import type { ApiKind } from '../../shared/models.ts';
import { type Provider, settingHolders } from '../gateways/provider.ts';

interface ApiRules {
  /** What pi appends to the base URL. Nothing else of a gateway can be reached with a lease. */
  path: RegExp;
  credential(key: string): [header: string, value: string];
}

const bearer: ApiRules['credential'] = (key) => ['authorization', `Bearer ${key}`];

const API_RULES: Record<ApiKind, ApiRules> = {
  'openai-completions': { path: /^\/chat\/completions$/, credential: bearer },
  'openai-responses': { path: /^\/responses$/, credential: bearer },
  'anthropic-messages': { path: /^\/v1\/messages$/, credential: (key) => ['x-api-key', key] },
  'google-generative-ai': {
    path: /^\/(models|tunedModels)\/[^%;]+:(streamG|g)enerateContent$/,
    credential: (key) => ['x-goog-api-key', key],
  },
  'azure-openai-responses': { path: /^\/responses$/, credential: (key) => ['api-key', key] },
  'mistral-conversations': { path: /^\/v1\/chat\/completions$/, credential: bearer },
  'pi-messages': { path: /^\/messages$/, credential: bearer },
};

export type KeyPlacement = Pick<Provider, 'authHeader' | 'bearerHeader'>;

export function credentialsFor(
  api: ApiKind,
  { authHeader, bearerHeader }: KeyPlacement,
  key: string,
): [header: string, value: string][] {
  if (bearerHeader) return [[bearerHeader.toLowerCase(), `Bearer ${key}`]];
  return [API_RULES[api].credential(key), ...(authHeader ? [bearer(key)] : [])];
}

export interface Route {
  url: URL;
  credentials(key: string): [header: string, value: string][];
}

/**
 * The broker's path for a base URL. It keeps the gateway's host name in sight, because pi tunes a request by looking
 * for known hosts anywhere in its URL.
 */
export function brokerPath(gateway: string, baseUrl: string): string {
  const { host, pathname } = new URL(baseUrl);
  return `/gateways/${encodeURIComponent(gateway)}/${host}${pathname.replace(/\/+$/, '')}`;
}

export function gatewayInPath(path: string): string | undefined {
  const id = /^\/gateways\/([^/]+)\//.exec(path)?.[1];
  return id && decodeURIComponent(id);
}

/** Where a request to the broker leads, if it is a model request of this gateway. */
export function findRoute(gateway: string, provider: Provider, requested: URL): Route | undefined {
  for (const [, { baseUrl = provider.baseUrl, api = provider.api }] of settingHolders(provider)) {
    const prefix = brokerPath(gateway, baseUrl);
    const rest = requested.pathname.slice(prefix.length);
    if (!requested.pathname.startsWith(prefix) || !API_RULES[api].path.test(rest)) continue;
    return {
      url: new URL(baseUrl.replace(/\/+$/, '') + rest + requested.search),
      credentials: (key) => credentialsFor(api, provider, key),
    };
  }
  return undefined;
}
