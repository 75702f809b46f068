import { createServer, type IncomingHttpHeaders } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { root } from '../../build/paths.ts';
import { listenOnLoopback, sendJson } from '../../electron/platform/loopback.ts';

/** The protocol's own reference server, over stdio. */
export const EVERYTHING = [
  process.execPath,
  join(root, 'node_modules', '@modelcontextprotocol', 'server-everything', 'dist', 'index.js'),
];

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
