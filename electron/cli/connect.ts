import { once } from 'node:events';
import { createConnection } from 'node:net';
import { Client } from '../../shared/client.ts';
import type { ServerMessage } from '../../shared/wire.ts';
import { requireProof } from '../api/pipe-proof.ts';
import { readMessages, writeMessage } from '../api/socket.ts';
import { Home } from '../home/home.ts';
import { socketPath } from '../home/socket-path.ts';

export interface Link {
  client: Client;
  /** Resolves when the app has gone, or after `close`. */
  closed: Promise<void>;
  close(): void;
}

/** A link to the app, if it is running. */
export async function tryConnect(home: Home = new Home()): Promise<Link | undefined> {
  const socket = createConnection(socketPath(home));
  try {
    await once(socket, 'connect');
  } catch {
    return undefined;
  }
  socket.on('error', () => {}); // 'close' follows.
  if (process.platform === 'win32' && !(await requireProof(socket, home.pipeSecret))) return undefined;
  const client = new Client({
    send: (message) => writeMessage(socket, message),
    listen: (listener) => readMessages(socket, (message) => listener(message as ServerMessage)),
  });
  const closed = new Promise<void>((resolve) => socket.on('close', () => resolve()));
  void closed.then(() =>
    client.failAll({ code: 'crashed', message: 'Pier quit before it had answered.', hint: 'Run the command again.' }),
  );
  return { client, closed, close: () => socket.destroy() };
}

/** A link to the app, which is started in the background if need be. */
export async function connect(): Promise<Client> {
  const home = new Home();
  const reach = async (): Promise<Client | undefined> => (await tryConnect(home))?.client;
  return (await reach()) ?? (await import('./await-app.ts')).startAndReach(home, reach);
}
