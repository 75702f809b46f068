import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { listenOnLoopback, readBody, sendJson } from '../platform/loopback.ts';
import { openAiCompletions } from './openai-completions.ts';
import type { Dialect, Script, ScriptedReply } from './script.ts';

const MAX_REQUEST_BYTES = 128 * 1024 * 1024;

export interface ScriptedGateway {
  origin: string;
  close(): void;
}

async function* pieces({ text = '', wordDelayMs }: ScriptedReply, signal: AbortSignal): AsyncGenerator<string> {
  if (typeof text !== 'string') return yield* text;
  for (const word of text.match(/\s*\S+\s*/g) ?? []) {
    yield word;
    if (wordDelayMs) await setTimeout(wordDelayMs, undefined, { signal });
  }
}

async function serve(
  script: Script,
  dialects: Dialect[],
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { url = '', method = '', headers } = request;
  const leaving = new AbortController();
  const left = leaving.signal;
  response.on('close', () => response.writableFinished || leaving.abort());
  const body = JSON.parse(String(await readBody(request, MAX_REQUEST_BYTES)) || '{}');
  const dialect = dialects.find(({ path }) => path.test(url));
  const said = dialect?.read(body) ?? { prompt: '', results: [] };
  const reply = await script({ ...said, method, url, headers, body, left });
  if (reply.error)
    return sendJson(response.setHeaders(new Headers(reply.error.headers)), reply.error.status, reply.error.body ?? {});
  if (!dialect) return sendJson(response, 404, { error: { message: 'There is nothing at this path.' } });

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for await (const event of dialect.write(pieces(reply, left), reply.calls ?? [])) response.write(event);
  response.end();
}

/** A gateway on loopback whose replies come from a script and not a model. It serves the Tour, and the tests. */
export async function startScriptedGateway(
  script: Script,
  dialects: Dialect[] = [openAiCompletions],
): Promise<ScriptedGateway> {
  const server = createServer((request, response) => {
    serve(script, dialects, request, response).catch(() => response.destroy());
  });
  return {
    origin: await listenOnLoopback(server),
    close: () => server.close().closeAllConnections(),
  };
}
