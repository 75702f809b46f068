import { type Fields, isFields, withoutUndefined } from '../../../shared/fields.ts';
import type { EndpointClient } from './endpoint-client.ts';
import type { Listing } from './listing.ts';
import { idOf } from './model-facts.ts';

/** Ollama takes one request for each. */
const MAX_SHOWN = 100;

type Ask = (path: string, payload?: object) => Promise<Fields>;
type Details = (ask: Ask, ids: string[]) => Promise<[id: unknown, details: Fields][]>;

const rowsOf = ({ data }: Fields): Fields[] => (Array.isArray(data) ? data.filter(isFields) : []);

function fromOllama({ capabilities, parameters, model_info: info }: Fields): Fields {
  const served = /^num_ctx\s+(\d+)/m.exec(String(parameters))?.[1];
  const trained = isFields(info) ? info[`${info['general.architecture']}.context_length`] : undefined;
  return {
    context_length: served ? Number(served) : trained,
    ...(Array.isArray(capabilities) && {
      mode: capabilities.includes('completion') ? 'chat' : 'embedding',
      supports_reasoning: capabilities.includes('thinking'),
      supports_vision: capabilities.includes('vision'),
    }),
  };
}

/** LiteLLM says false, and a price of zero, also for a model that it knows nothing about. */
function fromLiteLlm(row: Fields): Fields {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value));
}

const DETAILS: Record<string, Details> = {
  litellm: async (ask) => rowsOf(await ask('/model_group/info')).map((row) => [row.model_group, fromLiteLlm(row)]),
  'lm-studio': async (ask) =>
    rowsOf(await ask('/api/v0/models')).map((row) => [row.id, { ...row, supports_vision: row.type === 'vlm' }]),
  ollama: (ask, ids) =>
    Promise.all(
      ids
        .slice(0, MAX_SHOWN)
        .map(async (model): Promise<[string, Fields]> => [model, fromOllama(await ask('/api/show', { model }))]),
    ),
};

/** These servers list bare ids, and tell the rest at an address of their own. If that fails, the ids still do. */
export async function withDetails(
  client: EndpointClient,
  listing: Listing,
  server: string | undefined,
): Promise<unknown[]> {
  const { baseUrl, entries, credentials } = listing;
  const root = new URL(baseUrl).pathname.replace(/(\/v1)?\/*$/, '');
  const ask: Ask = async (path, payload) => {
    const answer = await client.ask(root + path, credentials, payload).catch(() => undefined);
    return answer?.status === 200 && isFields(answer.json) ? answer.json : {};
  };
  const details = new Map(
    await DETAILS[server ?? '']?.(
      ask,
      entries.flatMap((entry) => idOf(entry) ?? []),
    ),
  );
  return entries.map((entry) =>
    isFields(entry) ? { ...entry, ...withoutUndefined(details.get(entry.id) ?? {}) } : entry,
  );
}
