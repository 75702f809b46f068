import type { Script, ScriptedRequest } from '../../electron/tour/script.ts';
import { echo } from './gateway.ts';

/** The scripted gateway sends JSON only as an error's body, so a list is an error with the status 200. */
export const json = (body: unknown, status = 200) => ({ error: { status, body } });

/** Answers these paths, with any query. It echoes prompts, and has nothing else. */
export function serving(paths: Record<string, (request: ScriptedRequest, query: URLSearchParams) => unknown>): Script {
  return (request) => {
    const { pathname, searchParams } = new URL(request.url, 'http://gateway');
    return paths[pathname]?.(request, searchParams) ?? echo(request);
  };
}

export const openAiList = (models: (string | object)[]) =>
  json({
    object: 'list',
    data: models.map((model) => ({ object: 'model', ...(typeof model === 'string' ? { id: model } : model) })),
  });

/** An OpenAI-style list at /v1/models, which with a key is given only for that key. */
export function listing(models: (string | object)[], key?: string): Script {
  return serving({
    '/v1/models': ({ headers }) =>
      key && headers.authorization !== `Bearer ${key}`
        ? json({ error: { message: `Unknown key ${headers.authorization}` } }, 401)
        : openAiList(models),
  });
}

/** As a large router describes them. */
export function manyModels(count: number) {
  return Array.from({ length: count }, (_, n) => ({
    id: `lab-${n % 20}/model-${n}`,
    name: `Lab ${n % 20}: Model ${n}`,
    context_length: 32_768 * (1 + (n % 8)),
    pricing: { prompt: `${(1 + (n % 30)) / 1e7}`, completion: `${(1 + (n % 30)) / 2e6}` },
    architecture: { input_modalities: n % 3 ? ['text'] : ['text', 'image'], output_modalities: ['text'] },
    supported_parameters: n % 2 ? ['tools'] : ['tools', 'reasoning'],
  }));
}
