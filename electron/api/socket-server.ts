import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { writeText } from '../home/files.ts';
import type { Home } from '../home/home.ts';
import type { Log } from '../home/log.ts';
import { socketPath } from '../home/socket-path.ts';
import { Connection, type Handlers } from './connection.ts';
import { giveProof } from './pipe-proof.ts';
import { readMessages, writeMessage } from './socket.ts';

/** Serves the CLI. The caller holds the single-instance lock, so a socket that is already there is a dead Pier's. */
export async function serveSocket(home: Home, handlers: Handlers, log: Log): Promise<Server> {
  const secret = process.platform === 'win32' ? randomUUID() : undefined;
  if (secret) await writeText(home.pipeSecret, secret);
  const server = createServer(async (socket) => {
    socket.on('error', () => {}); // The client went away, which 'close' handles.
    if (secret) await giveProof(socket, secret);
    if (socket.destroyed) return;
    const connection = new Connection(handlers, log, { kind: 'cli', isInView: () => true }, (message) =>
      writeMessage(socket, message),
    );
    readMessages(socket, (message) => connection.receive(message));
    socket.on('close', () => connection.close());
  });
  const path = socketPath(home);
  if (process.platform !== 'win32') rmSync(path, { force: true });
  await once(server.listen(path), 'listening');
  return server;
}
