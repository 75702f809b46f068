// Any user of a Windows machine can take a pipe's name while Pier is not running, and `pier` sends keys over it. So the
// client speaks only once the server has shown that it can read the data folder. Others cannot write to Pier's own pipe.
import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { PierError } from '../../shared/problem.ts';

const PATIENCE_MS = 30_000;

function proofOf(secret: string, challenge: Buffer): Buffer {
  return createHmac('sha256', secret).update(challenge).digest();
}

/** Nothing if the other side leaves first. Each side waits for the other, so a chunk holds one message and no more. */
function nextChunk(socket: Socket): Promise<Buffer | undefined> {
  return new Promise((resolve) => socket.once('data', resolve).once('close', () => resolve(undefined)));
}

export async function giveProof(socket: Socket, secret: string): Promise<void> {
  const challenge = await nextChunk(socket);
  if (challenge) socket.write(proofOf(secret, challenge));
}

/** False if the server went away, as a Pier that is quitting does. */
export async function requireProof(socket: Socket, secretFile: string): Promise<boolean> {
  const challenge = randomBytes(32);
  const timer = setTimeout(() => socket.destroy(), PATIENCE_MS);
  socket.write(challenge);
  const answer = await nextChunk(socket);
  clearTimeout(timer);
  if (!answer) return false;
  if (existsSync(secretFile) && answer.equals(proofOf(readFileSync(secretFile, 'utf8'), challenge))) return true;
  socket.destroy();
  throw new PierError({
    code: 'forbidden',
    message: 'Another program answers in Pier’s place, so nothing was sent to it.',
    hint: 'Sign out the other users of this machine, or restart it.',
  });
}
