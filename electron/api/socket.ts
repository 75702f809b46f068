import type { Socket } from 'node:net';
import { tryParseObject } from '../platform/json.ts';
import { LineSplitter } from '../platform/lines.ts';

const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

export function readMessages(socket: Socket, onMessage: (message: object) => void): void {
  const lines = new LineSplitter(MAX_MESSAGE_BYTES, () => socket.destroy());
  socket.on('data', (chunk: Buffer) => {
    for (const line of lines.split(chunk)) onMessage(tryParseObject(line) ?? {});
  });
}

/** A peer that has stopped reading is dropped, and cannot fill the memory. */
export function writeMessage(socket: Socket, message: object): void {
  if (socket.writableLength > MAX_MESSAGE_BYTES) socket.destroy();
  else socket.write(`${JSON.stringify(message)}\n`);
}
