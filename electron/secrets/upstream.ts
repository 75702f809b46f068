import { messageOf, type Problem } from '../../shared/problem.ts';
import type { Owner } from './secrets.ts';

export interface UpstreamRequest {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: Buffer;
  signal: AbortSignal;
  /** For a request that must not arrive twice: it gets a new connection, and a redirect is its answer. */
  once?: boolean;
}

export interface UpstreamResponse {
  status: number;
  headers: Record<string, string | string[]>;
  /** Already decompressed. */
  body: AsyncIterable<Uint8Array>;
}

/** How the broker calls out. It follows redirects within the origin, and throws `ForeignRedirect` for any other. */
export type SendUpstream = (request: UpstreamRequest) => Promise<UpstreamResponse>;

export class ForeignRedirect extends Error {
  /** Not for a message, since its query may hold a secret. */
  readonly location: URL;

  constructor(location: URL) {
    super(`it redirects to ${location.origin}, where its key is not sent`);
    this.location = location;
  }
}

/** By Chromium's error code. The wording avoids the words by which pi decides to retry; the status decides that. */
const FAULTS: [code: RegExp, cause: string, hint: string][] = [
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION/, 'that host name does not resolve', 'Check its URL and your network.'],
  [/CONNECTION_REFUSED/, 'nothing is listening there', 'Start the server, or correct its URL.'],
  [/UNSAFE_PORT/, 'that port is reserved for another protocol', 'Correct its URL, or serve it on another port.'],
  [/CERT_/, 'its certificate is not trusted', 'Add the certificate authority to the system’s trust store.'],
  [/SSL_/, 'no secure link could be made', 'Check whether its URL should start with http:// instead.'],
  [/PROXY|TUNNEL/, 'the system proxy would not connect to it', 'Check the proxy settings.'],
  [/DISCONNECTED|UNREACHABLE|NETWORK_CHANGED/, 'there is no route to it', 'Check your network or VPN.'],
  [/TIMED_OUT/, 'it does not answer', 'Check its URL, and your network or VPN.'],
];

export function describeUpstreamFault({ label, place }: Owner, origin: string, error: unknown): Problem {
  const [, cause = messageOf(error), hint = 'Check its URL and your network.'] =
    FAULTS.find(([code]) => code.test(messageOf(error))) ?? [];
  return {
    code: 'unreachable',
    message: `Could not reach ${label} at ${origin}: ${cause}.`,
    hint:
      error instanceof ForeignRedirect ? 'If that is its new address, change its URL and enter the key again.' : hint,
    place,
  };
}
