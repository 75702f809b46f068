import type { IncomingHttpHeaders } from 'node:http';

/** Where a conversation stands, whatever the API. */
export interface Said {
  /** The user's latest prompt. */
  prompt: string;
  /** The tool results since that prompt. */
  results: string[];
}

export interface ScriptedRequest extends Said {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** Aborted if the client hangs up. */
  left: AbortSignal;
}

export interface ScriptedCall {
  tool: string;
  input: object;
}

export interface ScriptedReply {
  /** A string streams word by word. An iterable that throws cuts the connection. */
  text?: string | AsyncIterable<string>;
  wordDelayMs?: number;
  calls?: ScriptedCall[];
  error?: { status: number; body?: object; headers?: Record<string, string> };
}

export type Script = (request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>;

/** One API's way of putting a request and a streamed reply. */
export interface Dialect {
  path: RegExp;
  read(body: Record<string, unknown>): Said;
  write(text: AsyncIterable<string>, calls: ScriptedCall[]): AsyncIterable<string>;
}

export function serverSentEvent(data: object, name?: string): string {
  return `${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
}
