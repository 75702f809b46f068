import type { Thinker } from './thinking.ts';

export const API_KINDS = [
  'openai-completions',
  'openai-responses',
  'anthropic-messages',
  'google-generative-ai',
  'azure-openai-responses',
  'mistral-conversations',
  'pi-messages',
] as const;

export type ApiKind = (typeof API_KINDS)[number];

export const DEFAULT_API_KIND: ApiKind = 'openai-completions';

export function isApiKind(api: unknown): api is ApiKind {
  return API_KINDS.includes(api as ApiKind);
}

/** What may be known of a model, in pi's field names. What is not known is left out. */
export interface ModelFacts extends Thinker {
  id: string;
  name?: string;
  input?: string[];
  contextWindow?: number;
  maxTokens?: number;
  /** In US dollars for a million tokens. */
  cost?: { input: number; output: number; cacheRead?: number; cacheWrite?: number };
}

export function modelNames(gateway: string, models: { id: string }[]): string[] {
  return models.map(({ id }) => `${gateway}/${id}`);
}

/** A model is written `gateway/id`. Only the first slash divides them, because ids may hold slashes. */
export function splitModel(model: string): { gateway: string; id: string } {
  const [gateway = '', ...rest] = model.split('/');
  return { gateway, id: rest.join('/') };
}
