import type { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { version } from '../../package.json' with { type: 'json' };
import { endsWithin } from '../platform/async.ts';
import { BROKEN_OFF } from './faults.ts';
import { type Endpoint, Line, type LineParts } from './line.ts';

/** Quitting waits no longer for a server to hear that its session is over. */
const FAREWELL_MS = 1000;
const MAX_PAGES = 500;

export const loadClient = (): Promise<typeof import('@modelcontextprotocol/client')> =>
  import('@modelcontextprotocol/client');

/** One MCP session, through the official client. */
export class Session {
  readonly client: Client;
  readonly #line: Line;
  readonly #transport: StreamableHTTPClientTransport;

  private constructor(client: Client, line: Line, transport: StreamableHTTPClientTransport) {
    this.client = client;
    this.#line = line;
    this.#transport = transport;
  }

  static async open(
    parts: LineParts,
    endpoint: Endpoint,
    onListChanged: () => void,
    closed: AbortSignal,
  ): Promise<Session> {
    const sdk = await loadClient();
    const line = new Line(parts, endpoint);
    // The line follows redirects itself, and only within the origin.
    const transport = new sdk.StreamableHTTPClientTransport(new URL(endpoint.route.url), {
      fetch: line.fetch,
      redirectPolicy: 'follow',
    });
    line.onBroken = (id, message) =>
      transport.onmessage?.({ jsonrpc: '2.0', id, error: { code: BROKEN_OFF, message } });
    const client = new sdk.Client({ name: 'pier', version }, { listMaxPages: MAX_PAGES, logger: {} });
    for (const list of ['tools', 'prompts', 'resources'] as const)
      client.setNotificationHandler(`notifications/${list}/list_changed`, onListChanged);

    const timeout = endpoint.seconds * 1000;
    const connected = client.connect(transport, { timeout, signal: closed });
    // The client's own time limit leaves out the notification that ends the handshake.
    if (!(await endsWithin(timeout, connected))) {
      await client.close();
      throw new sdk.SdkError(sdk.SdkErrorCode.RequestTimeout, 'The handshake timed out.');
    }
    await connected;
    return new Session(client, line, transport);
  }

  /** Keeps the session, but no connection. */
  rest(): void {
    this.#line.hangUp();
  }

  wake(): void {
    if (this.#line.isListening) return;
    this.#line.listen();
    this.#transport.resumeStream('').catch(() => {}); // Without it, only notifications are missed.
  }

  async end(): Promise<void> {
    await endsWithin(FAREWELL_MS, this.#transport.terminateSession());
    await this.client.close();
  }
}
