import type { Socket } from 'node:net';
import type { SocketMessage } from './protocol.ts';

const MAX_SOCKETS = 256;
/** Over the largest request that the broker takes. */
const MAX_UNREAD_BYTES = 160 * 1024 * 1024;

/** One end of the connections to the broker that a link carries. */
export class Sockets {
  readonly #send: (message: SocketMessage) => void;
  readonly #open = new Map<number, Socket>();

  constructor(send: (message: SocketMessage) => void) {
    this.#send = send;
  }

  /** Returns whether there was room for it. */
  add(id: number, socket: Socket): boolean {
    socket.setNoDelay().on('error', () => {}); // It closes too.
    if (this.#open.size >= MAX_SOCKETS || this.#open.has(id)) {
      socket.destroy();
      return false;
    }
    this.#open.set(id, socket);
    socket.on('data', (chunk: Buffer) => this.#send({ type: 'socket', id, data: chunk.toString('base64') }));
    socket.on('close', () => this.#open.delete(id) && this.#send({ type: 'socket', id }));
    return true;
  }

  receive({ id, data }: SocketMessage): void {
    const socket = this.#open.get(id);
    if (data === undefined) socket?.destroySoon();
    else if (socket && socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
    else socket?.write(Buffer.from(data, 'base64'));
  }

  close(): void {
    for (const socket of this.#open.values()) socket.destroy();
  }
}
