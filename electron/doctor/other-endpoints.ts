import type { Fix } from '../../shared/doctor.ts';
import type { ApiKind } from '../../shared/models.ts';
import type { Provider } from '../gateways/provider.ts';
import { authorize } from '../secrets/forward.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { brokerPath, findRoute } from '../secrets/routes.ts';
import type { Secrets } from '../secrets/secrets.ts';
import { headerSlots } from '../secrets/slots.ts';
import type { SendUpstream } from '../secrets/upstream.ts';

const PATIENCE_MS = 20_000;

const messages = [{ role: 'user', content: 'Hi' }];

/** The kinds that gateways are commonly mistaken among, each with the least request that it takes. */
const PROBES: { api: ApiKind; path: string; body: object }[] = [
  { api: 'openai-completions', path: '/chat/completions', body: { messages, max_tokens: 16, stream: true } },
  { api: 'openai-responses', path: '/responses', body: { input: messages, max_output_tokens: 16, stream: true } },
  { api: 'anthropic-messages', path: '/v1/messages', body: { messages, max_tokens: 16, stream: true } },
];

export interface Endpoint {
  gateway: string;
  provider: Provider;
  model: string;
}

interface Parts {
  secrets: Secrets;
  send: SendUpstream;
}

async function statusAt(
  { secrets, send }: Parts,
  { gateway, provider, model }: Endpoint,
  { path, body }: (typeof PROBES)[number],
): Promise<number> {
  const route = findRoute(gateway, provider, new URL(brokerPath(gateway, provider.baseUrl) + path, 'http://broker'));
  if (!route) return 404;
  const plain = Object.entries(provider.headers ?? {}).map(([name, stored]) => {
    const value = parseStoredValue(stored);
    return [name.toLowerCase(), value.kind === 'literal' ? value.text : ''];
  });
  const placeholders = headerSlots(provider).map(({ header }) => [header?.name.toLowerCase(), header?.placeholder]);
  const sent = Object.fromEntries([
    ...plain,
    ...placeholders,
    ['content-type', 'application/json'],
    ['anthropic-version', '2023-06-01'],
  ]);
  const { headers } = await authorize(secrets, { id: gateway, provider }, route, sent);

  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, AbortSignal.timeout(PATIENCE_MS)]);
  const answer = await send({
    url: route.url,
    method: 'POST',
    headers,
    body: Buffer.from(JSON.stringify({ model, ...body })),
    signal,
  });
  over.abort();
  return String(answer.headers['content-type']).startsWith('text/html') ? 404 : answer.status;
}

/**
 * Looks on the gateway's own origin for a path or an API kind that answers, the smallest change first. `isMissing` says
 * that the present one is not there at all, so that even one which finds fault with the probe is better.
 */
export async function findOtherEndpoint(
  parts: Parts,
  endpoint: Endpoint,
  isMissing: boolean,
): Promise<{ fault: 'path' | 'api'; fix: Fix } | undefined> {
  const { gateway, provider } = endpoint;
  const present = provider.baseUrl.replace(/\/+$/, '');
  const root = present.replace(/\/v1$/, '');
  const { origin } = new URL(present);
  const bases = [...new Set([present, `${root}/v1`, root, `${origin}/v1`, `${origin}/api/v1`])];

  for (const probe of PROBES.toSorted((a, b) => Number(b.api === provider.api) - Number(a.api === provider.api))) {
    const { api } = probe;
    for (const baseUrl of bases.filter((base) => base !== present || api !== provider.api)) {
      if (`${baseUrl}${probe.path}`.includes('/v1/v1/')) continue;
      const candidate = { ...endpoint, provider: { ...provider, baseUrl, api, models: [] } };
      const status = await statusAt(parts, candidate, probe).catch(() => 404);
      if (status >= 300 && !(isMissing && (status === 400 || status === 422))) continue;
      const changes: Fix['changes'] = [
        [['baseUrl'], baseUrl],
        [['api'], api],
      ];
      const label =
        api === provider.api ? `Use ${baseUrl}` : `Use ${api}${baseUrl === present ? '' : ` at ${baseUrl}`}`;
      return { fault: api === provider.api ? 'path' : 'api', fix: { label, gateway, changes } };
    }
  }
  return undefined;
}
