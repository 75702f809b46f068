// A program of its own, which Pier sends to a host at each connection. It lives exactly as long as that connection.
import { messageOf } from '../../../shared/problem.ts';
import { tryParseObject } from '../../platform/json.ts';
import { LineSplitter } from '../../platform/lines.ts';
import type { FromHost } from '../from-host.ts';
import { keepAlive, type ToHost, toLine } from '../protocol.ts';
import { Relay } from './relay.ts';

/** A prompt with images comes as one message. */
const MAX_LINE_BYTES = 400 * 1024 * 1024;

let relay: Relay | undefined;
let pulse: ReturnType<typeof keepAlive> | undefined;
let leaving: Promise<void> | undefined;

function send(message: FromHost): void {
  process.stdout.write(toLine(message));
}

function leave(): void {
  leaving ??= (relay?.close() ?? Promise.resolve()).finally(() => process.exit());
}

function fail(error: unknown): void {
  send({ type: 'failed', reason: 'other', detail: messageOf(error).slice(0, 1000) });
  leave();
}

function receive(message: ToHost): void {
  if (message.type !== 'open') return void relay?.receive(message).catch(fail);
  pulse = keepAlive(message.keepAliveMs, () => relay?.beat(), leave);
  relay = new Relay(message, send);
  relay.open();
}

process.title = 'pier-relay';
process.on('uncaughtException', fail);
for (const signal of ['SIGHUP', 'SIGTERM', 'SIGINT']) process.on(signal, leave);
process.stdout.on('error', leave);

const lines = new LineSplitter(MAX_LINE_BYTES, () => fail('a message was too large'));
process.stdin.on('end', leave).on('error', leave);
process.stdin.on('data', (chunk: Buffer) => {
  pulse?.heard();
  for (const line of lines.split(chunk)) if (!leaving) receive(tryParseObject(line) as ToHost);
});
process.stdin.resume();
