import type { Problem } from './problem.ts';

/** The one protocol of windows (over IPC) and the CLI (over a socket). Both transports keep messages in order. */
export type ClientMessage = { id: number; method: string; input: unknown } | { id: number; cancel: true };

export type ServerMessage = { id: number } & (
  | { kind: 'update'; value: unknown }
  | { kind: 'result'; value?: unknown }
  | { kind: 'problem'; problem: Problem }
);

export interface Transport {
  send(message: ClientMessage): void;
  listen(listener: (message: ServerMessage) => void): void;
}

export const IPC_CHANNEL = 'pier';
