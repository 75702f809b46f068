import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { listenOnLoopback, sendJson } from '../../electron/platform/loopback.ts';

export const TOKEN = 'library-token-0123456789';

interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
}

type Route = (request: Received, response: ServerResponse) => unknown;

const USUAL: Record<string, Route> = {
  '/find': ({ body }, response) => response.end(`Found ${body.title}`),
  '/add': ({ body }, response) => sendJson(response, 200, { receipt: `Added ${body.title}`, id: 7 }),
  '/resolve': (_request, response) =>
    sendJson(response, 200, { target: 'Dune (1965), copy 2', summary: 'Takes it off the shelf.', plan: { copy: 2 } }),
  '/apply': (_request, response) => response.end('Removed copy 2 of Dune'),
};

/** For one test file: a library's backend, and the HTTP tools that use it. */
export function useBackend() {
  const arrivals = new EventEmitter();
  const backend = {
    origin: '',
    routes: { ...USUAL },
    requests: [] as Received[],
    at: (path: string) => backend.requests.filter(({ url }) => url.split('?')[0] === path),
    next: (path: string) => once(arrivals, path) as Promise<[ServerResponse]>,
    /** A table of a profile's file. */
    tool: (name: string, path: string, fields = {}) => ({
      [name]: {
        description: `Does ${name} in the library.`,
        url: backend.origin + path,
        parameters: JSON.stringify({ type: 'object', properties: { title: { type: 'string' } }, required: ['title'] }),
        headers: { Authorization: 'Bearer $LIBRARY_TOKEN' },
        ...fields,
      },
    }),
    tools: () => ({
      ...backend.tool('find_book', '/find'),
      ...backend.tool('add_book', '/add'),
      ...backend.tool('propose_removal', '/resolve', { apply_url: `${backend.origin}/apply` }),
    }),
  };
  const server = createServer(async (request, response) => {
    const { url = '', headers } = request;
    const received = { url, headers, body: JSON.parse((await text(request)) || '{}') };
    const [path] = url.split('?');
    backend.requests.push(received);
    backend.routes[path]?.(received, response);
    arrivals.emit(path, response);
  });
  beforeAll(async () => {
    backend.origin = await listenOnLoopback(server);
  });
  beforeEach(() => {
    backend.routes = { ...USUAL };
    backend.requests.length = 0;
  });
  afterAll(() => void server.close().closeAllConnections());
  return backend;
}

export const book = (tool: string, title = 'dune') => ({ tool, input: { title } });
