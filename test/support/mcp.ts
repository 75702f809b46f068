import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { Server } from '@modelcontextprotocol/server';
import { execa } from 'execa';
import { root } from '../../build/paths.ts';
import { listenOnLoopback, sendJson } from '../../electron/platform/loopback.ts';

/** The protocol's own reference server, over stdio. */
export const EVERYTHING = [
  process.execPath,
  join(root, 'node_modules', '@modelcontextprotocol', 'server-everything', 'dist', 'index.js'),
];

/** By itself it listens on every interface, and does not say which port it got. */
const ON_LOOPBACK = `import { Server } from 'node:net';
const { listen } = Server.prototype;
Server.prototype.listen = function () { return listen.call(this, 0, '127.0.0.1', () => process.send(this.address().port)); };`;

/** The reference server over Streamable HTTP. */
export async function startEverything() {
  const [node, script] = EVERYTHING;
  const args = ['--import', `data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`, script, 'streamableHttp'];
  const child = execa(node, args, { ipc: true, extendEnv: false, reject: false });
  return { url: `http://127.0.0.1:${await child.getOneMessage()}/mcp`, close: () => child.kill('SIGKILL') };
}

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'tides', version: '1' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'high_tide', description: 'The next high tide', inputSchema: { type: 'object' } }],
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: 'High tide is at 21:52.' }] }),
};

/** An MCP server over HTTP with one tool, which wants a token and a session, and echoes a wrong token. */
export async function startMcpServer(token: string) {
  const requests: IncomingHttpHeaders[] = [];
  const server = createServer(async (request, response) => {
    const { authorization, 'mcp-session-id': session } = request.headers;
    requests.push(request.headers);
    if (authorization !== `Bearer ${token}`) return sendJson(response, 401, { error: `Bad token: ${authorization}` });
    if (request.method !== 'POST') return response.writeHead(request.method === 'GET' ? 405 : 200).end();
    const { id, method, params } = await json(request);
    if (method !== 'initialize' && session !== 'one') return sendJson(response, 400, { error: 'No session' });
    if (id === undefined) return response.writeHead(202).end();
    sendJson(response.setHeader('mcp-session-id', 'one'), 200, {
      jsonrpc: '2.0',
      id,
      result: RESULTS[method]?.(params) ?? {},
    });
  });
  const url = `${await listenOnLoopback(server)}/mcp`;
  return { url, requests, close: () => server.close().closeAllConnections() };
}

export const BRIEF = 'Three decisions are open, and the release is on Friday.';
export const BRIEF_URI = 'erebine://workspace/current/brief';

const PAGE_SIZE = 2;
const says = (text: string) => ({ content: [{ type: 'text', text }] });
const inputOf = (properties = {}) => ({ type: 'object', properties });

interface WorkspaceTool {
  name: string;
  description?: string;
  inputSchema?: object;
  annotations?: object;
  run(input, signal: AbortSignal): object | Promise<object>;
}

const PROMPTS = [
  { name: 'brief', description: 'The intelligence brief' },
  { name: 'session_init', description: 'Prime a session' },
  { name: 'onboard', description: 'A context pack for one topic', arguments: [{ name: 'topic', required: true }] },
];

function page(field: string, all: object[], cursor = '0', size = PAGE_SIZE) {
  const end = Number(cursor) + size;
  return { [field]: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : undefined };
}

/** A server like Erebine's, on the official SDK. It wants a bearer key and a session, and pages its lists. */
export async function startWorkspaceServer(key: string) {
  const sessions = new Map<string, { transport: NodeStreamableHTTPServerTransport; server: Server }>();
  const events = new EventEmitter();
  const workspace = {
    /** Change it to revoke the old one. */
    key,
    pageSize: PAGE_SIZE,
    fault: undefined as 'scope' | 'hang' | 'forget' | undefined,
    /** `method` is the JSON-RPC method, or GET or DELETE. */
    requests: [] as { method: string; params?; headers: IncomingHttpHeaders }[],
    tools: [
      {
        name: 'erebine.intelligence.brief',
        description: 'What matters in this workspace now',
        annotations: { readOnlyHint: true },
        run: () => says(BRIEF),
      },
      {
        name: 'erebine.notes.save',
        description: 'Save a note',
        inputSchema: { ...inputOf({ note: { type: 'string', minLength: 1 } }), required: ['note'] },
        run: ({ note }) => says(`Saved: ${note}`),
      },
      { name: 'erebine.fail', run: () => ({ ...says('The workspace is locked.'), isError: true }) },
      {
        name: 'erebine.wait',
        async run(_input, signal) {
          events.emit('waiting');
          await once(signal, 'abort');
          events.emit('cancelled');
          return says('Cancelled.');
        },
      },
    ] as WorkspaceTool[],
    next: (event: 'waiting' | 'cancelled') => once(events, event),
    count: (method: string) => workspace.requests.filter((request) => request.method === method).length,
    expireSessions: () => sessions.clear(),
    announceTools: () => Promise.all([...sessions.values()].map(({ server }) => server.sendToolListChanged())),
  };

  const handlers = {
    'tools/list': ({ cursor }) =>
      page(
        'tools',
        workspace.tools.map(({ run: _run, ...tool }) => ({ inputSchema: inputOf(), ...tool })),
        cursor,
        workspace.pageSize,
      ),
    'tools/call': ({ name, arguments: input }, signal) =>
      workspace.tools.find((tool) => tool.name === name).run(input, signal),
    'prompts/list': ({ cursor }) => page('prompts', PROMPTS, cursor),
    'prompts/get': ({ name, arguments: { topic = 'this workspace' } = {} }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Run ${name} for ${topic}.` } }],
    }),
    'resources/list': () => ({ resources: [{ uri: BRIEF_URI, name: 'The brief' }] }),
    'resources/templates/list': () => ({
      resourceTemplates: [{ uriTemplate: 'erebine://notes/{id}', name: 'A note' }],
    }),
    'resources/read': ({ uri }) => ({ contents: [{ uri, text: uri === BRIEF_URI ? BRIEF : `The note at ${uri}` }] }),
  };

  async function openSession() {
    const capabilities = { tools: { listChanged: true }, prompts: {}, resources: {} };
    const server = new Server({ name: 'workspace', version: '1' }, { capabilities });
    for (const [method, handle] of Object.entries(handlers))
      server.setRequestHandler(method, ({ params = {} }, { mcpReq }) => handle(params, mcpReq.signal));
    const transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, { transport, server }),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await server.connect(transport);
    return transport;
  }

  const http = createServer(async (request, response) => {
    const { headers } = request;
    const body = request.method === 'POST' ? await json(request) : undefined;
    workspace.requests.push({ method: body?.method ?? request.method, params: body?.params, headers });
    if (workspace.fault === 'hang') return;
    if (headers.authorization !== `Bearer ${workspace.key}`)
      return sendJson(response, 401, { error: `Bad key: ${headers.authorization}` });
    if (workspace.fault === 'scope') return sendJson(response, 403, { error: { code: 'scope_insufficient' } });
    const id = headers['mcp-session-id'];
    const transport = id ? sessions.get(String(id))?.transport : await openSession();
    if (!transport || (workspace.fault === 'forget' && body?.method === 'tools/call'))
      return sendJson(response, 404, { error: 'Unknown or expired MCP session' });
    await transport.handleRequest(request, response, body);
  });
  const url = `${await listenOnLoopback(http)}/v1/mcp`;
  return Object.assign(workspace, { url, close: () => http.close().closeAllConnections() });
}

export type WorkspaceServer = Awaited<ReturnType<typeof startWorkspaceServer>>;
