import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { BROKER_VARIABLE, LEASE_HEADER, LEASE_VARIABLE } from './protocol.ts';

/** Over node:http, because pi's fetch would give up on a user who takes five minutes to answer. */
export async function askPier<Answer>(path: string, question: object, signal?: AbortSignal): Promise<Answer> {
  const headers = { [LEASE_HEADER]: process.env[LEASE_VARIABLE] };
  const call = request(process.env[BROKER_VARIABLE] + path, { method: 'POST', headers, signal, agent: false });
  const [response] = await once(call.end(JSON.stringify(question)), 'response');
  return (await json(response)) as Answer;
}
