import { DEFAULT_REQUEST_SECONDS } from '../../shared/http-tools.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import { profilePlace } from '../../shared/profile-parts.ts';
import type { Foundation } from '../core.ts';
import { readUpTo } from '../platform/read-whole.ts';
import { isSecretEntry } from '../profiles/entries.ts';
import { redact } from '../secrets/redact.ts';
import { parseStoredValue } from '../secrets/references.ts';
import type { Owner } from '../secrets/secrets.ts';
import { serverSlots } from '../secrets/server-routes.ts';
import { describeUpstreamFault } from '../secrets/upstream.ts';

/** Five times what the model is shown, which leaves room for a proposal's plan. No more of a body is read. */
export const MAX_ANSWER_KB = 256;

/** Chromium's errors from before any byte of a request has left. */
const NEVER_SENT =
  /NAME_NOT_RESOLVED|NAME_RESOLUTION|CONNECTION_REFUSED|UNSAFE_PORT|ERR_CERT_|TUNNEL_CONNECTION_FAILED/;

export interface Endpoint {
  owner: Owner;
  url: string;
  /** As they are stored. */
  headers: Record<string, string>;
  timeout?: number;
}

interface Request {
  method: 'GET' | 'POST';
  input: Record<string, unknown>;
  idempotencyKey: string;
  signal?: AbortSignal;
}

export interface Answer {
  status: number;
  /** Without any secret that it echoed. */
  text: string;
  isCut: boolean;
  isWebPage: boolean;
}

/** The backend cannot have acted on it. */
export class NeverSent extends PierError {}

export function toolOwner(profile: string, tool: string): Owner {
  return { id: `${profile}/tools/${tool}`, label: `the tool “${tool}”`, place: profilePlace(profile, 'HTTP tools') };
}

export function holdsSecret(name: string, stored: string): boolean {
  return parseStoredValue(stored).kind !== 'literal' || isSecretEntry(name, stored);
}

export function isSuccess({ status }: Answer): boolean {
  return status >= 200 && status < 300;
}

/** A list repeats its name, and a name that the profile's URL fixes is not the model's to set. */
function withQuery(fixed: URL, input: Request['input']): URL {
  const url = new URL(fixed);
  for (const [name, value] of Object.entries(input).filter(([name]) => !fixed.searchParams.has(name)))
    for (const item of [value].flat())
      url.searchParams.append(name, typeof item === 'string' ? item : JSON.stringify(item));
  return url;
}

/** Gathers the secrets, which may fail or wait for the user, and gives the function that makes the call. */
export async function connectTo(
  { secrets, send }: Pick<Foundation, 'secrets' | 'send'>,
  endpoint: Endpoint,
  askedByUser: boolean,
): Promise<(request: Request) => Promise<Answer>> {
  const { owner, timeout = DEFAULT_REQUEST_SECONDS } = endpoint;
  const url = new URL(endpoint.url);
  const slots = serverSlots(endpoint);
  const given: Record<string, string> = {};
  const hidden: string[] = [];
  for (const slot of slots) {
    const { name = '' } = slot.header ?? {};
    const value = await secrets.resolve(slot, owner, url.origin, askedByUser);
    given[name.toLowerCase()] = value;
    if (holdsSecret(name, endpoint.headers[name] ?? '')) hidden.push(value);
  }

  return async ({ method, input, idempotencyKey, signal }) => {
    const deadline = AbortSignal.timeout(Math.ceil(timeout * 1000));
    const isPost = method === 'POST';
    try {
      const { status, headers, body } = await send({
        url: isPost ? url : withQuery(url, input),
        method,
        headers: isPost ? { 'content-type': 'application/json', ...given, 'idempotency-key': idempotencyKey } : given,
        body: isPost ? Buffer.from(JSON.stringify(input)) : undefined,
        signal: AbortSignal.any(signal ? [signal, deadline] : [deadline]),
        once: isPost,
      });
      if (status === 401) for (const slot of slots) secrets.expire(slot);
      const { bytes, isCut } = await readUpTo(body, MAX_ANSWER_KB * 1024);
      const text = new TextDecoder().decode(bytes, { stream: isCut });
      const isWebPage = String(headers['content-type']).startsWith('text/html');
      return { status, text: redact(text, [...hidden, ...secrets.known]), isCut, isWebPage };
    } catch (error) {
      if (deadline.aborted) {
        const message = `${url.origin} did not answer ${owner.label} within ${timeout} s.`;
        throw new PierError({ code: 'timed_out', message, hint: 'Check the backend, or raise the tool’s time limit.' });
      }
      const problem = describeUpstreamFault(owner, url.origin, error);
      throw NEVER_SENT.test(messageOf(error)) ? new NeverSent(problem) : new PierError(problem);
    }
  };
}
