import { type Fields, isFields } from '../../../shared/fields.ts';
import { withoutEndpoint } from '../../../shared/gateway-url.ts';
import { type ApiKind, DEFAULT_API_KIND } from '../../../shared/models.ts';
import { PierError, type Problem } from '../../../shared/problem.ts';
import { credentialsFor, type KeyPlacement } from '../../secrets/routes.ts';
import type { Answer, EndpointClient } from './endpoint-client.ts';
import { idOf } from './model-facts.ts';

const MAX_PAGES = 100;
const MAX_MODELS = 5000;

/** pi appends `/v1` itself for these, so their base URLs end before it. */
const UNVERSIONED: ApiKind[] = ['anthropic-messages', 'mistral-conversations'];
/** One kind for each way of carrying a key. */
const GUESSES: ApiKind[] = ['openai-completions', 'anthropic-messages', 'google-generative-ai'];

export interface Target extends KeyPlacement {
  baseUrl: string;
  api?: ApiKind;
}

export interface Listing {
  baseUrl: string;
  api: ApiKind;
  authHeader?: boolean;
  entries: unknown[];
  credentials: Record<string, string>;
  note?: string;
}

export function apiInUrl(url: string): ApiKind | undefined {
  if (/\/chat\/completions\/*$/.test(url)) return 'openai-completions';
  if (/\/responses\/*$/.test(url)) return 'openai-responses';
  return /\/v1\/messages\/*$/.test(url) ? 'anthropic-messages' : undefined;
}

/** The paths under which `/models` may be, likeliest first. */
function candidatePaths({ baseUrl, api }: Target): string[] {
  const base = withoutEndpoint(baseUrl);
  const path = new URL(base).pathname.replace(/\/+$/, '');
  // Some gateways' base URLs do end so.
  if (path.endsWith('/models')) return [path.slice(0, -'/models'.length), path];
  if (/\/v\d\w*$/.test(path)) return [path, path.replace(/\/v\d\w*$/, '')];
  const versioned = `${path}/${api === 'google-generative-ai' ? 'v1beta' : 'v1'}`;
  return base === baseUrl || (api && UNVERSIONED.includes(api)) ? [versioned, path] : [path, versioned];
}

function entriesOf({ status, json }: Answer): unknown[] | undefined {
  if (status !== 200) return undefined;
  if (!isFields(json)) return Array.isArray(json) ? json : undefined;
  // Ollama with nothing pulled has `null` for its list.
  return [json.data, json.models, json.object === 'list' && []].find(Array.isArray);
}

function apiByShape([entry]: unknown[]): ApiKind | undefined {
  if (!isFields(entry) || entry.object) return undefined;
  if (entry.supportedGenerationMethods) return 'google-generative-ai';
  return entry.type === 'model' && entry.display_name ? 'anthropic-messages' : undefined;
}

function nextQuery(page: Fields, entries: unknown[]): string | undefined {
  const query = (name: string, cursor: unknown): string => `?${new URLSearchParams({ [name]: String(cursor) })}`;
  if (page.nextPageToken) return query('pageToken', page.nextPageToken);
  if (page.has_more !== true || entries.length === 0) return undefined;
  return query(page.object === 'list' ? 'after' : 'after_id', page.last_id ?? idOf(entries.at(-1)));
}

function refusal({ access: { origin, key } }: EndpointClient, answers: Answer[]): Problem {
  const telling = [401, 403, 429, 302].flatMap((status) => answers.filter((answer) => answer.status === status));
  const { status, excerpt } = telling[0] ??
    answers.toSorted((a, b) => b.status - a.status)[0] ?? { status: 0, excerpt: '' };
  const details = excerpt || undefined;
  const byHand = 'or enter the models by hand.';
  if (status === 401 || answers.some((answer) => answer.excerpt.includes('API_KEY_INVALID'))) {
    return key === undefined
      ? { code: 'key', message: `${origin} asks for a key.`, hint: 'Enter one.', details }
      : {
          code: 'key',
          message: `${origin} refused the key.`,
          hint: 'Check that it is whole, and for this gateway.',
          details,
        };
  }
  if (status === 403)
    return {
      code: 'forbidden',
      message: `${origin} does not let this key list its models (403).`,
      hint: `Check the key’s scope, ${byHand}`,
      details,
    };
  if (status === 429 || status >= 500)
    return {
      code: 'model',
      message: `${origin} answered ${status} when asked for its models.`,
      hint: `Try again, ${byHand}`,
      details,
    };
  return {
    code: 'not_found',
    message: `${origin} has no list of models at that URL.`,
    hint: `Check the URL, ${byHand}`,
    details,
  };
}

async function readPages(
  first: Answer,
  ask: (query: string) => Promise<Answer>,
  onProgress: (count: number) => void,
): Promise<Pick<Listing, 'entries' | 'note'>> {
  const asked = new Set<string>();
  let entries: unknown[] = [];
  for (let answer = first; ;) {
    const page = entriesOf(answer);
    if (!page)
      return { entries, note: `The gateway answered ${answer.status} for a later page, so the list is not whole.` };
    entries = entries.concat(page);
    onProgress(entries.length);
    const query = isFields(answer.json) ? nextQuery(answer.json, page) : undefined;
    if (!query && entries.length <= MAX_MODELS) return { entries };
    if (!query || asked.has(query) || asked.size + 1 >= MAX_PAGES || entries.length >= MAX_MODELS) {
      return {
        entries: entries.slice(0, MAX_MODELS),
        note: 'The gateway’s list went on and on, so only its start was read.',
      };
    }
    asked.add(query);
    answer = await ask(query);
  }
}

/** Finds where an endpoint lists its models and how it wants its key, and reads every page. */
export async function readListing(
  client: EndpointClient,
  target: Target,
  onProgress: (count: number) => void,
): Promise<Listing> {
  const { origin, key } = client.access;
  const failures: Answer[] = [];
  for (const guess of target.api ? [target.api] : GUESSES) {
    const credentials = Object.fromEntries(key === undefined ? [] : credentialsFor(guess, target, key));
    if (guess === 'anthropic-messages') credentials['anthropic-version'] = '2023-06-01';
    for (const path of candidatePaths({ ...target, api: guess })) {
      const answer = await client.ask(`${path}/models`, credentials);
      const entries = entriesOf(answer);
      if (!entries) {
        failures.push(answer);
        continue;
      }
      const api = target.api ?? apiByShape(entries) ?? guess;
      const isBearerOnly = key !== undefined && guess === DEFAULT_API_KIND && api !== guess;
      return {
        baseUrl: origin + (UNVERSIONED.includes(api) ? path.replace(/\/v1$/, '') : path),
        api,
        authHeader: isBearerOnly || undefined,
        credentials,
        ...(await readPages(answer, (query) => client.ask(`${path}/models${query}`, credentials), onProgress)),
      };
    }
    // Another way of carrying the key is worth a try only if this one was turned away.
    if (!failures.some(({ status }) => [400, 401, 403].includes(status))) break;
  }
  throw new PierError(refusal(client, failures));
}
