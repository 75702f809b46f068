import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import type { ExtensionContext, ToolCallEvent, ToolCallEventResult } from '@earendil-works/pi-coding-agent';
import {
  BROKER_VARIABLE,
  GATE_PATH,
  type GateRequest,
  LEASE_HEADER,
  LEASE_VARIABLE,
  READING_TOOLS,
  type Verdict,
  WRITING_TOOLS,
} from './protocol.ts';
import { locateTarget } from './target.ts';

/** Over node:http, because pi's fetch would give up on a user who takes five minutes to answer. */
async function askPier(question: GateRequest, signal: AbortSignal | undefined): Promise<Verdict> {
  const headers = { [LEASE_HEADER]: process.env[LEASE_VARIABLE] };
  const call = request(process.env[BROKER_VARIABLE] + GATE_PATH, { method: 'POST', headers, signal, agent: false });
  const [response] = await once(call.end(JSON.stringify(question)), 'response');
  return (await json(response)) as Verdict;
}

/**
 * Puts every tool call to Pier, which knows the mode and can ask the user. The companion adds what only it can know:
 * where a path leads from inside this process. pi blocks the call if this throws, so whatever fails, the answer is no.
 */
export async function gate(event: ToolCallEvent, ctx: ExtensionContext): Promise<ToolCallEventResult | undefined> {
  const tool = event.toolName;
  const input: Record<string, unknown> = event.input;
  const isFileTool = READING_TOOLS.includes(tool) || WRITING_TOOLS.includes(tool);
  const target = isFileTool ? locateTarget(String(input.path ?? '.'), ctx.cwd) : undefined;

  const verdict = await askPier({ pid: process.pid, tool, input, target }, ctx.signal);
  if (verdict.allow !== true) return { block: true, reason: verdict.reason ?? 'Pier refused this call.' };
  // The tool must touch the very path that was judged, not pi's own reading of what the model wrote.
  if (target) input.path = target.path;
  return undefined;
}
