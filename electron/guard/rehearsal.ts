import { randomUUID } from 'node:crypto';
import { PierError } from '../../shared/problem.ts';
import { type Observation, PROBE_MODEL } from '../companion/protocol.ts';
import type { Agent } from '../launch/agent.ts';
import type { AgentOwner } from '../launch/agent-owner.ts';
import { errandTerms } from '../launch/terms.ts';
import type { ScriptedCall } from '../tour/script.ts';
import { startScriptedGateway } from '../tour/scripted-gateway.ts';

const PATIENCE_MS = 60_000;

/** The part of an OpenAI-style request that says what the model is given. */
interface ModelRequest {
  messages?: { role: string; content: string | { text?: string }[] | null; tool_call_id?: string }[];
  tools?: { function: { name: string } }[];
}

export interface Outcome {
  isError: boolean;
  text: string;
}

export interface Rehearsal extends Observation {
  /** The system prompt and the tools' names, as the model received them. */
  prompt: string;
  tools: string[];
  /** Of each call, in order. */
  outcomes: Outcome[];
}

function systemPromptOf({ messages = [] }: ModelRequest): string {
  return messages
    .filter(({ role }) => role === 'system' || role === 'developer')
    .flatMap(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text) : content))
    .join('\n');
}

/**
 * Runs a real turn in which Pier stands in for the model. So it costs nothing, sees what a model would be sent after
 * every extension's hooks, and its calls meet the tools and the gate that a model's would.
 */
export async function rehearse(
  agent: Agent,
  judge: AgentOwner['judge'],
  plan: (seen: Observation) => ScriptedCall[],
): Promise<Rehearsal> {
  const outcomes: Outcome[] = [];
  agent.owner = {
    judge,
    needsGate: () => true,
    onRecord(record): void {
      if (record.type !== 'tool_execution_end' || 'parentToolCallId' in record) return;
      const blocks: { text?: string }[] = record.result?.content ?? [];
      outcomes.push({ isError: record.isError, text: blocks.map(({ text }) => text).join('') });
    },
  };
  const calls = plan(await agent.errand('observe', null));
  const path = `/${randomUUID()}`; // So that no other program of the machine can speak for pi.
  const requests: ModelRequest[] = [];
  const model = await startScriptedGateway(({ url, body }) => {
    if (!url.startsWith(path)) return { error: { status: 404 } };
    const call = calls[requests.push(body) - 1];
    return call ? { calls: [call] } : { text: 'Done.' };
  });
  try {
    await agent.errand('addProbeModel', { baseUrl: model.origin + path });
    await agent.prompt('Pier is verifying this profile.', errandTerms(PROBE_MODEL, AbortSignal.timeout(PATIENCE_MS)));
  } finally {
    model.close();
  }

  const [first] = requests;
  if (!first || outcomes.length !== calls.length) {
    const hint = 'An extension of the profile may have taken the prompt, ended the turn or changed the model.';
    throw new PierError({ code: 'crashed', message: 'pi did not carry out the trial turn.', hint });
  }
  const tools = new Set(requests.flatMap(({ tools = [] }) => tools.map((tool) => tool.function.name)));
  return { ...(await agent.errand('observe', null)), prompt: systemPromptOf(first), tools: [...tools], outcomes };
}
