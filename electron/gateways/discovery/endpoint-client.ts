import { MIN_KEY_LENGTH } from '../../../shared/credentials.ts';
import { PierError, type Problem } from '../../../shared/problem.ts';
import { tryParseJson } from '../../platform/json.ts';
import { redact } from '../../secrets/redact.ts';
import { gatewayOwner } from '../../secrets/secrets.ts';
import { describeUpstreamFault, ForeignRedirect, type SendUpstream } from '../../secrets/upstream.ts';

const MAX_MB = 32;
const PATIENCE_MS = 20_000;

export interface Answer {
  status: number;
  json: unknown;
  /** The start of the body, for an error. */
  excerpt: string;
}

export interface Access {
  /** What messages call the gateway. */
  name: string;
  origin: string;
  key?: string;
  headers: Record<string, string>;
  secrets: string[];
}

/** Asks one origin for JSON, within one budget, and lets no secret come back. */
export class EndpointClient {
  readonly access: Access;
  readonly #send: SendUpstream;
  readonly #cancelled: AbortSignal;
  #bytes = 0;

  constructor(send: SendUpstream, access: Access, cancelled: AbortSignal) {
    this.access = access;
    this.#send = send;
    this.#cancelled = cancelled;
  }

  async ask(path: string, credentials: Record<string, string>, payload?: object): Promise<Answer> {
    const { origin, secrets } = this.access;
    const signal = AbortSignal.any([this.#cancelled, AbortSignal.timeout(PATIENCE_MS)]);
    const body = payload && Buffer.from(JSON.stringify(payload));
    const headers = {
      accept: 'application/json',
      ...(body && { 'content-type': 'application/json' }),
      ...credentials,
      ...this.access.headers,
    };
    try {
      const answer = await this.#send({
        url: new URL(origin + path),
        method: body ? 'POST' : 'GET',
        headers,
        body,
        signal,
      });
      const text = await this.#read(answer.body);
      const json = tryParseJson(
        redact(
          text,
          secrets.filter((secret) => secret.length >= MIN_KEY_LENGTH),
        ),
      );
      const excerpt = answer.status >= 400 && json ? redact(text, secrets).slice(0, 300).trim() : '';
      return { status: answer.status, json, excerpt };
    } catch (error) {
      // A path that leads to a sign-in page elsewhere is only a wrong guess.
      if (error instanceof ForeignRedirect)
        return { status: 302, json: undefined, excerpt: `At ${path}, ${error.message}.` };
      throw error instanceof PierError ? error : new PierError(this.#describe(signal.aborted ? 'TIMED_OUT' : error));
    }
  }

  async #read(body: AsyncIterable<Uint8Array>): Promise<string> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of body) {
      this.#bytes += chunk.length;
      if (this.#bytes > MAX_MB * 1024 * 1024) {
        const message = `${this.access.origin} sent over ${MAX_MB} MB for its list of models.`;
        throw new PierError({ code: 'model', message, hint: 'Check its URL, or enter the models by hand.' });
      }
      chunks.push(chunk);
    }
    return new TextDecoder().decode(Buffer.concat(chunks));
  }

  #describe(error: unknown): Problem {
    if (this.#cancelled.aborted)
      return { code: 'timed_out', message: 'The search was cancelled.', hint: 'Nothing was changed.' };
    return describeUpstreamFault(gatewayOwner(this.access.name), this.access.origin, error);
  }
}
