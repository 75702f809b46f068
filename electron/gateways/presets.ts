import type { Preset } from '../../shared/gateway.ts';
import { URL_PLACEHOLDER } from '../../shared/gateway-url.ts';
import { DEFAULT_API_KIND, isApiKind } from '../../shared/models.ts';
import type { BuiltInProvider } from './catalogue-file.ts';

/** `owner` is what its list of models has in `owned_by`. LiteLLM, a proxy, has no mark and is not looked for. */
export const SERVERS = [
  { id: 'litellm', name: 'LiteLLM', port: 4000 },
  { id: 'ollama', name: 'Ollama', port: 11434, owner: 'library' },
  { id: 'lm-studio', name: 'LM Studio', port: 1234, owner: 'organization_owner' },
  { id: 'llama-cpp', name: 'llama.cpp', port: 8080, owner: 'llamacpp' },
  { id: 'vllm', name: 'vLLM', port: 8000, owner: 'vllm' },
];

export type Server = (typeof SERVERS)[number];

/** pi builds this one from variables, so its catalogue has none. */
const AZURE_URL = 'https://{RESOURCE_NAME}.openai.azure.com/openai/v1';

/** pi trades Copilot's token for an address and headers of its own, which the broker cannot do for it. */
const SIGN_IN_ONLY = ['github-copilot'];

export function serverUrl({ id, port }: Server): string {
  return process.env[`PIER_${id.replace('-', '_').toUpperCase()}_URL`] || `http://localhost:${port}/v1`;
}

export function serverPreset(server: Server): Preset {
  const { id, name } = server;
  const endpoint = { baseUrl: serverUrl(server), api: DEFAULT_API_KIND };
  return { id, name, kind: 'server', endpoint, gatewayName: id, keyVariables: [] };
}

/** The URL and the API kind that most of its models have. */
function endpointOf({ id, baseUrl, models, keyVariables }: BuiltInProvider): Preset['endpoint'] {
  if (keyVariables.length === 0 || SIGN_IN_ONLY.includes(id)) return undefined;
  const groups = [...Map.groupBy(models, (model) => `${model.api} ${model.baseUrl}`).values()];
  const typical = groups.toSorted((a, b) => b.length - a.length)[0]?.[0];
  const url = typical?.baseUrl || baseUrl || (id === 'azure' && AZURE_URL);
  return url && isApiKind(typical?.api) ? { baseUrl: url, api: typical.api } : undefined;
}

export function providerPreset(provider: BuiltInProvider): Preset {
  const { id, name, signIn, keyVariables, defaultModel, models } = provider;
  const endpoint = endpointOf(provider);
  // Under its own id, pi would insist on the variables from which it fills in the URL.
  const gatewayName = endpoint && models[0]?.baseUrl.match(URL_PLACEHOLDER) ? `my-${id}` : id;
  const ambient = (!endpoint && !signIn) || undefined;
  return { id, name, kind: 'provider', endpoint, gatewayName, keyVariables, signIn, ambient, defaultModel };
}
