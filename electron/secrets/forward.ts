import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Provider } from '../gateways/provider.ts';
import { paced } from './paced.ts';
import { redact, redactBody } from './redact.ts';
import type { Route } from './routes.ts';
import { gatewayOwner, type Owner, type Secrets } from './secrets.ts';
import { headerSlots, keySlot, type Slot } from './slots.ts';
import type { UpstreamResponse } from './upstream.ts';

const HOP_BY_HOP = 'connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|content-length';

/** Whatever credential pi sent is discarded. Chromium sets the rest itself, and refuses a request that has them. */
const NOT_SENT = new RegExp(
  `^(${HOP_BY_HOP}|host|accept-encoding|sec-fetch-.*|x-pier-.*|authorization|x-api-key|x-goog-api-key|api-key|cookie)$`,
);

/** The body arrives decompressed, and its length may change. */
const NOT_RETURNED = new RegExp(`^(${HOP_BY_HOP}|content-encoding|set-cookie)$`);

interface Authorized {
  headers: Record<string, string>;
  secrets: string[];
  slots: Slot[];
}

/** pi's headers, with the slots' real secrets in place of whatever credential it sent. */
export async function withSecrets(
  source: Secrets,
  owner: Owner,
  route: Pick<Route, 'url'> & Partial<Route>,
  slots: Slot[],
  sent: IncomingHttpHeaders,
): Promise<Authorized> {
  const kept = Object.entries(sent).filter(([name]) => !NOT_SENT.test(name));
  const headers = Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
  const secrets: string[] = [];
  for (const slot of slots) {
    const secret = await source.resolve(slot, owner, route.url.origin, false);
    secrets.push(secret);
    if (slot.header) headers[slot.header.name.toLowerCase()] = secret;
    else Object.assign(headers, Object.fromEntries(route.credentials?.(secret) ?? []));
  }
  return { headers, secrets, slots };
}

/** For a model request: the gateway's key, and those of its secret headers whose placeholders pi sent. */
export function authorize(
  source: Secrets,
  { id, provider }: { id: string; provider: Provider },
  route: Route,
  sent: IncomingHttpHeaders,
): Promise<Authorized> {
  const key = keySlot(provider);
  const wanted = headerSlots(provider).filter(
    ({ header }) => header && sent[header.name.toLowerCase()] === header.placeholder,
  );
  // A header comes after the key and so overrides it, as in pi.
  return withSecrets(source, gatewayOwner(id), route, key ? [key, ...wanted] : wanted, sent);
}

export async function relayResponse(from: UpstreamResponse, to: ServerResponse, secrets: string[]): Promise<void> {
  for (const [name, value] of Object.entries(from.headers)) {
    if (NOT_RETURNED.test(name)) continue;
    // A stand-in key such as "text" must not garble the content type.
    to.setHeader(name, name === 'content-type' ? value : redact(String(value), secrets));
  }
  to.writeHead(from.status).flushHeaders();
  await pipeline(paced(redactBody(from.body, secrets, from.status >= 300), to), to);
}
