import { lstatSync } from 'node:fs';
import type { Socket } from 'node:net';
import { PierError } from '../../shared/problem.ts';
import { type Home, makePrivateFolder } from '../home/home.ts';
import { LineSplitter, parseJsonLine } from '../platform/lines.ts';

const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

/**
 * Short, because long socket paths get cut, and the same under any TMPDIR or XDG_RUNTIME_DIR, so that a desktop, an
 * SSH session and cron all reach one app. Keys travel over it, so a folder that others could have planted is refused.
 */
export function socketPath(home: Home): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\pier-${home.id}`;
  const folder = `/tmp/pier-${process.getuid?.()}`;
  makePrivateFolder(folder);
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0)
    return `${folder}/${home.id}.sock`;
  throw new PierError({
    code: 'forbidden',
    message: `${folder} is not private to you.`,
    hint: 'Remove it, and Pier will make it again.',
  });
}

export function readMessages(socket: Socket, onMessage: (message: object) => void): void {
  const lines = new LineSplitter(MAX_MESSAGE_BYTES, () => socket.destroy());
  socket.on('data', (chunk: Buffer) => {
    for (const line of lines.split(chunk)) onMessage(parseJsonLine(line) ?? {});
  });
}

/** A peer that has stopped reading is dropped, and cannot fill the memory. */
export function writeMessage(socket: Socket, message: object): void {
  if (socket.writableLength > MAX_MESSAGE_BYTES) socket.destroy();
  else socket.write(`${JSON.stringify(message)}\n`);
}
