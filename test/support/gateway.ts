import { EventEmitter, once } from 'node:events';
import { openAiCompletions } from '../../electron/tour/openai-completions.ts';
import type { Script, ScriptedCall, ScriptedRequest } from '../../electron/tour/script.ts';
import { startScriptedGateway } from '../../electron/tour/scripted-gateway.ts';
import { anthropicMessages, googleGenerativeAi, openAiResponses } from './dialects.ts';

export const echo: Script = ({ prompt }) => ({ text: `You said: ${prompt}` });

/** Makes the calls one after another, and then replies with their results as JSON. */
export function calling(...calls: ScriptedCall[]): Script {
  return ({ results }) =>
    results.length < calls.length ? { calls: [calls[results.length]] } : { text: JSON.stringify(results) };
}

export const bash = (command: string): ScriptedCall => ({ tool: 'bash', input: { command } });
export const read = (path: string): ScriptedCall => ({ tool: 'read', input: { path } });
export const write = (path: string, content = 'written'): ScriptedCall => ({ tool: 'write', input: { path, content } });

/** Replies that stop after their first words until they are released. */
export function holding(first = 'First part. ', rest = 'Second part.') {
  const { promise, resolve: release } = Promise.withResolvers<void>();
  async function* text() {
    yield first;
    await promise;
    yield rest;
  }
  return { release, script: (() => ({ text: text() })) as Script };
}

/** The Tour's scripted gateway, speaking all four APIs and keeping what it was sent. */
export async function startGateway(script: Script = echo) {
  const arrivals = new EventEmitter();
  const gateway = {
    script,
    requests: [] as (ScriptedRequest & { at: number })[],
    nextRequest: async () => (await once(arrivals, 'request'))[0] as ScriptedRequest & { at: number },
  };
  const server = await startScriptedGateway(
    (request) => {
      gateway.requests.push({ ...request, at: performance.timeOrigin + performance.now() });
      arrivals.emit('request', gateway.requests.at(-1));
      return gateway.script(request);
    },
    [openAiCompletions, openAiResponses, anthropicMessages, googleGenerativeAi],
  );
  return Object.assign(gateway, server, { url: `${server.origin}/v1` });
}

export type Gateway = Awaited<ReturnType<typeof startGateway>>;
