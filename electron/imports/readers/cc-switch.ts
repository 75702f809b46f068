import { fieldsOf } from '../../../shared/fields.ts';
import { withoutEndpoint } from '../../../shared/gateway-url.ts';
import type { ApiKind } from '../../../shared/models.ts';
import { escapeLiteral } from '../../secrets/references.ts';
import { parseJson } from './documents.ts';
import { refusal } from './limits.ts';
import { addGateways } from './models.ts';
import { identityOf, type Reading, validName } from './reading.ts';
import { readSettings } from './settings.ts';
import { reference, variableName } from './values.ts';

const ORIGIN = 'The link';
const ASK_AGAIN = 'Copy the provider’s link again, all of it.';

/** By the link's `apiFormat`, or else by the `app` that it was made for. */
const APIS = new Map<unknown, ApiKind>([
  ['anthropic', 'anthropic-messages'],
  ['openai_chat', 'openai-completions'],
  ['openai_responses', 'openai-responses'],
  ['gemini_native', 'google-generative-ai'],
  ['claude', 'anthropic-messages'],
  ['claude-desktop', 'anthropic-messages'],
  ['codex', 'openai-responses'],
  ['gemini', 'google-generative-ai'],
]);

/** What each parameter is called in an app's own configuration, which a link may carry in its place. */
const IN_CONFIG: Record<string, string[]> = {
  apiKey: ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY', 'apiKey'],
  endpoint: ['ANTHROPIC_BASE_URL', 'GOOGLE_GEMINI_BASE_URL', 'GEMINI_BASE_URL', 'base_url', 'baseUrl', 'baseURL'],
  model: ['ANTHROPIC_MODEL', 'GEMINI_MODEL', 'model'],
  sonnetModel: ['ANTHROPIC_DEFAULT_SONNET_MODEL'],
  opusModel: ['ANTHROPIC_DEFAULT_OPUS_MODEL'],
  haikuModel: ['ANTHROPIC_DEFAULT_HAIKU_MODEL'],
};
const MODEL_PARAMETERS = Object.keys(IN_CONFIG).filter((name) => /model$/i.test(name));

export const isCcSwitchLink = (text: string): boolean => /^ccswitch:/i.test(text);

/** A `+` that was not escaped has become a space. */
const withPluses = (text: string): string => text.replaceAll(' ', '+');

function inlineConfig(parameters: URLSearchParams): Map<string, unknown> {
  const text = Buffer.from(withPluses(parameters.get('config') ?? ''), 'base64').toString();
  const isToml = parameters.get('configFormat') === 'toml';
  const config = text && !isToml ? parseJson(`${ORIGIN}’s “config”`, text) : { config: text };
  // Codex's is TOML, of which only these plain lines are needed.
  const lines = String(config.config).matchAll(/^[ \t]*(base_url|model|wire_api)[ \t]*=[ \t]*["']([^"'\n]*)["']/gm);
  const tables = [config, config.env, config.auth, config.options].flatMap((table) => Object.entries(fieldsOf(table)));
  return new Map([...tables, ...[...lines].reverse().map(([, name = '', value]): [string, unknown] => [name, value])]);
}

/** Each app adds its own part of the path, and so does pi. */
function baseUrlOf(endpoint: string, api: ApiKind, isForClaude: boolean): string {
  const url = withoutEndpoint(endpoint).replace(/(?<!\/)\/+$/, '');
  const hasVersion = /\/v\d\w*$/.test(url);
  if (api === 'anthropic-messages') return url.replace(/\/v1$/, '');
  if (api === 'google-generative-ai') return hasVersion ? url : `${url}/v1beta`;
  return isForClaude && !hasVersion ? `${url}/v1` : url;
}

/** `ccswitch://v1/import?resource=provider&app=…&name=…&endpoint=…&apiKey=…&model=…` */
export async function readCcSwitch(reading: Reading, text: string): Promise<void> {
  const { bundle } = reading;
  const link = URL.parse(text);
  if (!link || !/^\/import\/?$/.test(link.pathname)) throw refusal('This is not a cc-switch import link.', ASK_AGAIN);
  if (link.host !== 'v1')
    throw refusal('This cc-switch link is of another version than v1, which Pier reads.', 'Update Pier.');
  const parameters = link.searchParams;
  if (parameters.get('resource') !== 'provider')
    throw refusal('This cc-switch link does not describe a provider.', 'Pier reads links with resource=provider.');

  const config = inlineConfig(parameters);
  const get = (name: string): string =>
    [parameters.get(name), ...(IN_CONFIG[name] ?? []).map((field) => config.get(field))]
      .find((value): value is string => typeof value === 'string' && value !== '')
      ?.trim() ?? '';
  const [endpoint = '', ...others] = get('endpoint').split(',');
  if (!endpoint)
    throw refusal(
      `${ORIGIN} has no “endpoint”${get('configUrl') && ', and Pier does not fetch its “configUrl”'}.`,
      ASK_AGAIN,
    );
  const format = get('apiFormat') || (config.get('wire_api') === 'chat' ? 'openai_chat' : get('app'));
  const api = APIS.get(format) ?? 'openai-completions';
  const isForClaude = get('app').startsWith('claude');
  const baseUrl = baseUrlOf(endpoint.trim(), api, isForClaude);

  bundle.kind = 'cc-switch';
  bundle.name = validName(get('name').toLowerCase(), 'cc-switch');
  bundle.identity = identityOf('cc-switch', baseUrl, api, bundle.name);
  const variable = variableName(`${bundle.name}_API_KEY`);
  if (!get('apiKey')) bundle.wanted.push(variable);
  // Claude Code takes this suffix for a context of a million tokens, and does not send it.
  const models = new Map(
    MODEL_PARAMETERS.map(get)
      .filter(Boolean)
      .map((name) => {
        const id = name.replace(/\[1m\]$/i, '');
        return [id, id === name ? { id } : { id, contextWindow: 1_000_000 }];
      }),
  );
  const provider = {
    baseUrl,
    api,
    apiKey: get('apiKey') ? escapeLiteral(withPluses(get('apiKey'))) : reference(variable),
    // cc-switch has Claude Code send the key as a bearer token.
    ...(api === 'anthropic-messages' && { authHeader: true }),
    models: [...models.values()],
  };
  await addGateways(reading, ORIGIN, { [bundle.name]: provider }, (value) => value);
  readSettings(reading, ORIGIN, {});

  if (others.length > 0) bundle.notes.push(`${ORIGIN} has several endpoints. Only the first is used.`);
  if (get('usageScript')) bundle.notes.push(`${ORIGIN}’s usage script is left out.`);
}
