import type { JsonAgentSessionEvent, RpcExtensionUIRequest, RpcResponse } from '@earendil-works/pi-coding-agent';
import { tryParseObject } from '../platform/json.ts';

interface ExtensionError {
  type: 'extension_error';
  extensionPath: string;
  error: string;
}

/** All that pi writes without being asked. */
export type PiRecord = JsonAgentSessionEvent | RpcExtensionUIRequest | ExtensionError;

/** The record on a line of pi's output. Stray output that lacks a line end may stand in front of it. */
export function parseRecord(line: string): PiRecord | RpcResponse | undefined {
  if (!line.includes('"type"')) return undefined; // A parse that fails is slow, and stray lines can be many.
  const value = tryParseObject(line) ?? tryParseObject(line.slice(Math.max(line.search(/\{"(id|type)":/), 0)));
  return value && 'type' in value ? (value as PiRecord | RpcResponse) : undefined;
}

/** These repeat messages that `message_end` brings, and each copy of a long one would take as long again to parse. */
export function isRepeat(line: string): boolean {
  return /^\{"type":"(message_start|turn_end|agent_end)",/.test(line);
}
