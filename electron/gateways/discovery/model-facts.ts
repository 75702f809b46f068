import { type Fields, fieldsOf, isFields, withoutUndefined } from '../../../shared/fields.ts';
import type { ModelFacts } from '../../../shared/models.ts';
import { valueAt } from '../gateway-edit.ts';

const MAX_TEXT = 300;

// Where each kind of gateway puts a fact, best first. A window as served outranks the one that a model was made for.
const CONTEXT = [
  'max_model_len',
  'loaded_context_length',
  'meta.n_ctx',
  'context_length',
  'context_window',
  'max_context_length',
  'max_input_tokens',
  'inputTokenLimit',
  'meta.n_ctx_train',
];
const OUTPUT = ['top_provider.max_completion_tokens', 'max_completion_tokens', 'max_output_tokens', 'outputTokenLimit'];
const THINKS = ['supports_reasoning', 'thinking', 'capabilities.thinking.supported', 'capabilities.reasoning'];
const SEES = ['supports_vision', 'capabilities.image_input.supported', 'capabilities.vision'];
const PRICES = {
  input: ['pricing.prompt', 'input_cost_per_token'],
  output: ['pricing.completion', 'output_cost_per_token'],
  cacheRead: ['pricing.input_cache_read', 'cache_read_input_token_cost'],
  cacheWrite: ['pricing.input_cache_write', 'cache_creation_input_token_cost'],
};

const OTHER_KIND = /embed|rerank|image|audio|speech|transcri|moderation|video|ocr|^completion$/;
/** For lists that, like OpenAI's, say nothing but the id. */
const OTHER_ID =
  /embed|rerank|whisper|dall-e|moderation|transcribe|realtime|gpt-audio|turbo-instruct|(^|[/-])(tts|sora|imagen|veo|image|bge|davinci|babbage)([:-]|$)/i;

function first<T>(entry: Fields, places: string[], read: (value: unknown) => T | undefined): T | undefined {
  return places.map((place) => read(valueAt(entry, place.split('.')))).find((value) => value !== undefined);
}

const text = (value: unknown): string | undefined =>
  typeof value === 'string' && value.trim() && value.length <= MAX_TEXT && !/\p{Cc}/u.test(value) ? value : undefined;
const flag = (value: unknown): boolean | undefined => (typeof value === 'boolean' ? value : undefined);
const count = (value: unknown): number | undefined =>
  typeof value === 'number' && Number.isFinite(value) && value >= 1 ? Math.floor(value) : undefined;
const holds = (word: string) => (value: unknown) => (Array.isArray(value) ? value.includes(word) : undefined);

/** Prices come for one token, as numbers or as text. A negative one means that it varies. */
function perMillion(value: unknown): number | undefined {
  const price = typeof value === 'string' && value.trim() ? Number(value) : value;
  return typeof price === 'number' && Number.isFinite(price) && price >= 0
    ? Number((price * 1e6).toPrecision(10))
    : undefined;
}

function costOf(entry: Fields): ModelFacts['cost'] {
  const [input, output, cacheRead, cacheWrite] = Object.values(PRICES).map((places) =>
    first(entry, places, perMillion),
  );
  if (input === undefined || output === undefined) return undefined;
  // pi needs all four. Where no discount is named, cached tokens cost what others do.
  return { input, output, cacheRead: cacheRead ?? input, cacheWrite: cacheWrite ?? input };
}

function isForChat(entry: Fields, id: string): boolean {
  const kind = first(entry, ['mode', 'type'], text);
  if (kind && OTHER_KIND.test(kind)) return false;
  if (holds('generateContent')(entry.supportedGenerationMethods) === false) return false;
  const isSaid =
    first(entry, ['architecture.output_modalities'], holds('text')) ??
    first(entry, ['capabilities.completion_chat'], flag);
  return isSaid ?? (/^(chat|llm|vlm)$/.test(kind ?? '') || !OTHER_ID.test(id));
}

export function idOf(entry: unknown): string | undefined {
  if (!isFields(entry)) return text(entry);
  return text(entry.id) ?? text(entry.name)?.replace(/^models\//, '');
}

/** What an entry of a list says of a chat model, and nothing for any other. No field is trusted to have its type. */
export function factsOf(listed: unknown): ModelFacts | undefined {
  const id = idOf(listed);
  const entry = fieldsOf(listed);
  if (!id || !isForChat(entry, id)) return undefined;
  const name = first(entry, ['display_name', 'displayName', 'name'], text);
  const sees = first(entry, SEES, flag) ?? first(entry, ['architecture.input_modalities'], holds('image'));
  return withoutUndefined({
    id,
    name: name?.replace(/^models\//, '') === id ? undefined : name,
    reasoning: first(entry, THINKS, flag) ?? holds('reasoning')(entry.supported_parameters),
    input: sees === undefined ? undefined : ['text', ...(sees ? ['image'] : [])],
    contextWindow: first(entry, CONTEXT, count),
    // Only Anthropic means the reply by `max_tokens`.
    maxTokens: first(entry, entry.type === 'model' ? [...OUTPUT, 'max_tokens'] : OUTPUT, count),
    cost: costOf(entry),
  });
}
