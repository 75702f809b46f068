export const API_KINDS = [
  'openai-completions',
  'openai-responses',
  'anthropic-messages',
  'google-generative-ai',
] as const;

export type ApiKind = (typeof API_KINDS)[number];

export const DEFAULT_API_KIND: ApiKind = 'openai-completions';

/** A model is written `gateway/id`. Only the first slash divides them, because ids may hold slashes. */
export function splitModel(model: string): { gateway: string; id: string } {
  const [gateway = '', ...rest] = model.split('/');
  return { gateway, id: rest.join('/') };
}
