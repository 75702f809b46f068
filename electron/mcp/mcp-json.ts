import { LEASE_HEADER, LEASE_VARIABLE } from '../companion/protocol.ts';
import { MARK_VARIABLE, SERVER_MARK } from '../processes/marks.ts';
import { isSecretEntry } from '../profiles/entries.ts';
import type { Server } from '../profiles/profile-file.ts';
import { parseStoredValue } from '../secrets/references.ts';
import { type ServerRoute, serverPath } from '../secrets/server-routes.ts';

type Servers = Record<string, Server>;

const needsResolving = ([name, stored]: [string, string]): boolean =>
  parseStoredValue(stored).kind !== 'literal' || isSecretEntry(name, stored);

export function plainEntries(entries: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(entries).filter((entry) => !needsResolving(entry)));
}

/** The servers with secret headers, which the broker or a bridge adds. pi reaches its other servers directly. */
export function serverRoutes(servers: Servers): Record<string, ServerRoute> {
  const routes = Object.entries(servers).flatMap(([name, { url, enabled, headers }]) => {
    const secret = Object.entries(headers).filter(needsResolving);
    return url && enabled && secret.length > 0 ? [[name, { url, headers: Object.fromEntries(secret) }]] : [];
  });
  return Object.fromEntries(routes);
}

/** A server that pi starts can get a secret only through pi's own environment, under one of these names. */
export function serverVariables(servers: Servers): { carrier: string; server: string; name: string; stored: string }[] {
  return Object.entries(servers)
    .filter(([, { enabled, command }]) => enabled && command)
    .flatMap(([server, { env }]) =>
      Object.entries(env)
        .filter(needsResolving)
        .map(([name, stored]) => ({ server, name, stored })),
    )
    .map((variable, index) => ({ ...variable, carrier: `PIER_MCP_${index}` }));
}

export function renderMcpJson(servers: Servers, brokerOrigin: string): string {
  const routes = serverRoutes(servers);
  const carried = serverVariables(servers);
  const lease = `\${${LEASE_VARIABLE}}`;

  const render = (
    name: string,
    { headers, env, args, bridge: _bridge, allow_read_only: _allowed, ...server }: Server,
  ): object => {
    if (server.command) {
      const secrets = carried
        .filter((entry) => entry.server === name)
        .map((entry) => [entry.name, `\${${entry.carrier}}`]);
      const own = { ELECTRON_RUN_AS_NODE: '', [MARK_VARIABLE]: `\${${MARK_VARIABLE}}${SERVER_MARK}` };
      return { ...server, args, env: { ...plainEntries(env), ...Object.fromEntries(secrets), ...own } };
    }
    if (!routes[name]) return { ...server, headers: plainEntries(headers) };
    // With no Authorization header, pi would answer a refusal by looking for a sign-in at the broker.
    const own = { Authorization: `Bearer ${lease}`, [LEASE_HEADER]: lease };
    return { ...server, url: brokerOrigin + serverPath(name), headers: { ...plainEntries(headers), ...own } };
  };
  const rendered = Object.entries(servers).flatMap(([name, server]) =>
    server.bridge ? [] : [[name, render(name, server)]],
  );
  return JSON.stringify({ mcpServers: Object.fromEntries(rendered) }, null, 2);
}
