export interface Rejection {
  /** To follow “The gateway rejects”. */
  what: string;
  /** The `compat` setting with which pi leaves it out, where there is one. */
  compat?: Record<string, unknown>;
}

const field = (name: string, compat: Rejection['compat']): [RegExp, Rejection] => [
  new RegExp(`\\b${name}\\b`),
  { what: `the field “${name}”`, compat },
];

/** By the words of a 400 answer. The first that fits applies. */
const REJECTIONS: [RegExp, Rejection][] = [
  [/\bdeveloper\b/i, { what: 'the role “developer”', compat: { supportsDeveloperRole: false } }],
  // OpenAI names both fields when it refuses the old one.
  [/max_tokens.*\buse\b.*max_completion_tokens/i, field('max_tokens', { maxTokensField: 'max_completion_tokens' })[1]],
  [
    /(max_\w*tokens).*(too large|exceed|at most|less than|must be|greater than)/i,
    { what: 'the model’s “max tokens”, as too large' },
  ],
  field('max_completion_tokens', { maxTokensField: 'max_tokens' }),
  field('max_output_tokens', { supportsMaxOutputTokens: false }),
  field('store', { supportsStore: false }),
  field('stream_options', { supportsUsageInStreaming: false }),
  field('reasoning_effort', { supportsReasoningEffort: false }),
  field('prompt_cache_key', { promptCacheKeyMode: 'disabled' }),
  field('eager_input_streaming', { supportsEagerToolInputStreaming: false }),
  field('strict', { supportsStrictMode: false }),
  [
    /not support (tool|function)|(tool|function)s?( call(ing|s)?| use| choice)?\W+(is |are )?(not supported|requires|unsupported)|support tool use|(unknown|unsupported|unrecognized)\b.{0,40}\btools\b/i,
    { what: 'tool calling, which pi needs for all but chat' },
  ],
  [
    /messages\W+\d+\W+role|\brole\b.*(must be|invalid|unknown|unsupported)/i,
    { what: 'the role “developer”', compat: { supportsDeveloperRole: false } },
  ],
];

export function findRejection(errorMessage: string): Rejection | undefined {
  const words = errorMessage.slice(0, 2000);
  return REJECTIONS.find(([pattern]) => pattern.test(words))?.[1];
}
