import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { Client } from '../../shared/client.ts';
import { messageOf, PierError } from '../../shared/problem.ts';
import type { ServerMessage } from '../../shared/wire.ts';
import { requireProof } from '../api/pipe-proof.ts';
import { readMessages, socketPath, writeMessage } from '../api/socket.ts';
import { Home } from '../home/home.ts';
import { startApp, startLog, withheldFromApp } from './start-app.ts';

const START_TIMEOUT_MS = 60_000;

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
  const deadline = Date.now() + START_TIMEOUT_MS;
  let failure: string | undefined;
  let isStarting = false;
  for (;;) {
    const link = await tryConnect(home);
    if (link && isStarting) await link.client.call('app.adoptVariables', { variables: withheldFromApp() });
    if (link) return link.client;
    if (failure || Date.now() > deadline) {
      throw new PierError({
        code: 'crashed',
        message: `Pier did not start (${failure ?? 'it took over a minute'}).`,
        hint: `Its output is in ${startLog(home)}.`,
        details: readFileSync(startLog(home), 'utf8').slice(-1000).trim(),
      });
    }
    if (!isStarting) {
      isStarting = true;
      startApp(home)
        .on('error', (error) => {
          failure = messageOf(error);
        })
        .on('exit', (code, signal) => {
          // A clean exit means that another Pier holds the lock. It is either about to answer or about to quit.
          if (code === 0) void setTimeout(1000).then(() => (isStarting = false));
          else failure = signal ?? `exit code ${code}`;
        });
    }
    await setTimeout(15);
  }
}
