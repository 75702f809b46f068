import { readFileSync } from 'node:fs';
import type { ExtensionAPI, SessionEntry } from '@earendil-works/pi-coding-agent';
import { isProposalTool } from '../../shared/receipts.ts';
import { OFFER_VARIABLE, OUTCOMES_PATH, type Outcome, type ToolOffer } from '../http-tools/protocol.ts';
import { EFFECT_ENTRY, effectOf, storedEffect } from '../rpc/effects.ts';
import { callRoute } from './ask-pier.ts';
import { exactArguments } from './exact-arguments.ts';
import type { ServedTool } from './protocol.ts';
import { registerServedTool } from './served-tool.ts';

const OUTCOME_MESSAGE = 'pier.outcomes';

/** pi leaves out its list of tools when its base prompt is replaced. */
function nameInPrompt(pi: ExtensionAPI, tools: ServedTool[]): void {
  pi.on('before_agent_start', ({ systemPrompt }) => {
    const active = pi.getActiveTools();
    const lines = tools
      .filter(({ name }) => active.includes(name) && !systemPrompt.includes(`- ${name}: `))
      .map(({ name, promptSnippet }) => `- ${name}: ${promptSnippet}`);
    return lines.length > 0 ? { systemPrompt: `${systemPrompt}\n\nTools of this profile:\n${lines.join('\n')}` } : {};
  });
}

/** Read from the branch, so that a fork and a prompt that was taken back each learn of an outcome once. */
function untoldProposals(branch: SessionEntry[]): string[] {
  const untold = new Set<string>();
  for (const entry of branch) {
    const effect = storedEffect(entry);
    if (effect?.type === 'proposal') untold.add(effect.id);
    if (entry.type === 'custom_message' && entry.customType === OUTCOME_MESSAGE && Array.isArray(entry.details))
      for (const id of entry.details) untold.delete(id);
  }
  return [...untold];
}

function tellOutcomes(pi: ExtensionAPI): void {
  pi.on('before_agent_start', async (_event, ctx) => {
    const ids = untoldProposals(ctx.sessionManager.getBranch());
    const outcomes = ids.length > 0 ? await callRoute<Outcome[]>(OUTCOMES_PATH, ids) : [];
    if (outcomes.length === 0) return {};
    const content = ['[From Pier, not from the user]', ...outcomes.map(({ text }) => text)].join('\n');
    return { message: { customType: OUTCOME_MESSAGE, content, display: false, details: outcomes.map(({ id }) => id) } };
  });
}

export async function offerHttpTools(pi: ExtensionAPI): Promise<void> {
  const path = process.env[OFFER_VARIABLE];
  if (!path) return;
  const { tools, receiptTools, isGuarded } = JSON.parse(readFileSync(path, 'utf8')) as ToolOffer;
  for (const tool of tools) registerServedTool(pi, tool, await exactArguments(tool));
  if (!isGuarded) nameInPrompt(pi, tools);
  if (tools.some(({ name }) => isProposalTool(name))) tellOutcomes(pi);
  pi.on('tool_execution_end', (event) => {
    const effect = effectOf(event, receiptTools);
    if (effect) pi.appendEntry(EFFECT_ENTRY, effect);
  });
}
