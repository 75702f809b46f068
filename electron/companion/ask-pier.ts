import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { BROKER_VARIABLE, CALLER_HEADER, LEASE_HEADER, LEASE_VARIABLE, type RouteAnswer } from './protocol.ts';

/** On the global object, because a reload evaluates this module again. */
const memory = globalThis as { pierCaller?: string };
memory.pierCaller ??= randomUUID();

/** Over node:http, because pi's fetch would give up on a user who takes five minutes to answer. */
export async function askPier<Answer>(path: string, question: object, signal?: AbortSignal): Promise<Answer> {
  const headers = { [LEASE_HEADER]: process.env[LEASE_VARIABLE], [CALLER_HEADER]: memory.pierCaller };
  const call = request(process.env[BROKER_VARIABLE] + path, { method: 'POST', headers, signal, agent: false });
  const [response] = await once(call.end(JSON.stringify(question)), 'response');
  return (await json(response)) as Answer;
}

/** Calls a route that a feature added to the broker, and throws what that threw. */
export async function callRoute<Result>(path: string, input: object, signal?: AbortSignal): Promise<Result> {
  const answer = await askPier<RouteAnswer<Result> | { error: { message: string } }>(path, input, signal);
  if ('result' in answer) return answer.result;
  throw new Error('failure' in answer ? answer.failure : answer.error.message);
}
