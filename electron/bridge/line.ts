import { text } from 'node:stream/consumers';
import { messageOf, PierError } from '../../shared/problem.ts';
import type { Foundation } from '../core.ts';
import { withSecrets } from '../secrets/forward.ts';
import { redact } from '../secrets/redact.ts';
import type { Owner } from '../secrets/secrets.ts';
import { type ServerRoute, serverSlots } from '../secrets/server-routes.ts';
import { describeUpstreamFault } from '../secrets/upstream.ts';
import { refusalOf } from './faults.ts';

const MAX_ANSWER_MB = 16;

export type LineParts = Pick<Foundation, 'secrets' | 'send'>;

export interface Endpoint {
  owner: Owner;
  /** With the secret headers. */
  route: ServerRoute;
  plainHeaders: Record<string, string>;
  /** For one request. */
  seconds: number;
}

interface Message {
  id?: string | number;
  method?: string;
  params?: { requestId?: string | number };
}

async function* limited(body: AsyncIterable<Uint8Array>, end: (fault?: string) => void): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  try {
    for await (const chunk of body) {
      bytes += chunk.length;
      if (bytes > MAX_ANSWER_MB * 1024 * 1024) throw new Error(`It is over ${MAX_ANSWER_MB} MB.`);
      yield chunk;
    }
  } catch (error) {
    end(messageOf(error));
    throw error;
  } finally {
    end();
  }
}

/** The MCP client's `fetch`. It calls out as the broker does, and leaves no request open that nobody waits for. */
export class Line {
  readonly #parts: LineParts;
  readonly #endpoint: Endpoint;
  readonly #unanswered = new Map<Message['id'], AbortController>();
  #listening = new AbortController();
  /** Told of a request whose answer broke off. The client would wait for the rest until its time was up. */
  onBroken: (id: string | number, fault: string) => void = () => {};

  constructor(parts: LineParts, endpoint: Endpoint) {
    this.#parts = parts;
    this.#endpoint = endpoint;
  }

  get isListening(): boolean {
    return !this.#listening.signal.aborted;
  }

  /** Ends the stream on which the server sends notifications, and whatever else it has left open. */
  hangUp(): void {
    this.#listening.abort();
  }

  listen(): void {
    this.#listening = new AbortController();
  }

  readonly fetch = async (_url: string | URL, init: RequestInit = {}): Promise<Response> => {
    // This is how a server says that it has no such stream, so the client stops asking.
    if (init.method === 'GET' && !this.isListening) return new Response(null, { status: 405 });
    const { id, method, params }: Message = JSON.parse(String(init.body ?? '{}'));
    const over = new AbortController();
    const signals = [over.signal, init.signal ?? [], init.method === 'DELETE' ? [] : this.#listening.signal].flat();
    const end = (fault?: string): void => {
      if (fault && id !== undefined && !signals.some(({ aborted }) => aborted)) this.onBroken(id, fault);
      if (method) this.#unanswered.delete(id);
      over.abort();
    };
    if (method && id !== undefined) this.#unanswered.set(id, over);
    try {
      return await this.#exchange(init, AbortSignal.any(signals), end);
    } catch (error) {
      end();
      throw error;
    } finally {
      // A server never answers a request that was cancelled, so its stream would stay open.
      if (method === 'notifications/cancelled') this.#unanswered.get(params?.requestId)?.abort();
    }
  };

  async #exchange(
    { method = 'GET', ...init }: RequestInit,
    signal: AbortSignal,
    end: (fault?: string) => void,
  ): Promise<Response> {
    const { secrets: source, send } = this.#parts;
    const { owner, route, plainHeaders } = this.#endpoint;
    const url = new URL(route.url);
    const { headers: secret, secrets, slots } = await withSecrets(source, owner, { url }, serverSlots(route), {});
    const headers = {
      ...Object.fromEntries(new Headers(plainHeaders)),
      ...secret,
      ...Object.fromEntries(new Headers(init.headers)),
    };
    const body = init.body ? Buffer.from(String(init.body)) : undefined;
    const answer = await send({ url, method, headers, body, signal }).catch((error) => {
      throw new PierError(describeUpstreamFault(owner, url.origin, error));
    });

    const { status } = answer;
    const header = (name: string): string => String(answer.headers[name] ?? '');
    const chunks = limited(answer.body, end);
    if (status === 401) for (const slot of slots) source.expire(slot);
    if (status >= 400 && method === 'POST') {
      const [body = '', challenge = ''] = [await text(chunks), header('www-authenticate')].map((said) =>
        redact(said.slice(0, 10_000), secrets),
      );
      throw refusalOf(owner, { status, body, challenge, hadSession: 'mcp-session-id' in headers });
    }
    const kept = {
      status,
      headers: ['content-type', 'mcp-session-id'].map((name): [string, string] => [name, header(name)]),
    };
    if (status === 200) return new Response(ReadableStream.from(chunks), kept);
    end();
    return new Response(null, kept);
  }
}
