// The extension that Pier loads into every pi, sub-agents included.
import type { ExtensionAPI, ExtensionContext } from '@earendil-works/pi-coding-agent';
import { locateTarget } from '../platform/real-path.ts';
import { askPier } from './ask-pier.ts';
import { offerBridges } from './bridge.ts';
import { applyBudget } from './budget.ts';
import { runErrand } from './errands.ts';
import { applyFailover } from './failover.ts';
import { gate } from './gate.ts';
import { applyGuard } from './guard.ts';
import { offerHttpTools } from './http-tools.ts';
import {
  BROKER_VARIABLE,
  CHECK_IN_PATH,
  ERRAND_COMMAND,
  ERRAND_VARIABLE,
  GATED_HEADER,
  LEAF_ENTRY,
  NONCE_VARIABLE,
  PRIME_COMMAND,
  PRIME_HEADER,
  PROOF_KEY,
  type Proof,
  RETRACT_COMMAND,
  TOOLS_VARIABLE,
  TRUSTED_VARIABLE,
} from './protocol.ts';
import { retract } from './retract.ts';
import { applySandbox } from './sandbox.ts';
import { offerTaskTool } from './task.ts';
import { claimSessions, reportTerminalNeeds } from './terminal.ts';

function isBrokered(model: ExtensionContext['model']): boolean {
  return Boolean(model?.baseUrl.startsWith(`${process.env[BROKER_VARIABLE]}/`));
}

function prove(ctx: ExtensionContext, nonce: string): void {
  const proof: Proof = {
    nonce,
    cwd: locateTarget('.', ctx.cwd).path,
    sessionFile: ctx.sessionManager.getSessionFile(),
  };
  ctx.ui.setStatus(PROOF_KEY, JSON.stringify(proof));
}

/** Loads pi's code for the model's API and opens its connection, with a request that goes no further than the broker. */
async function prime(pi: ExtensionAPI, ctx: ExtensionContext): Promise<void> {
  if (!ctx.model || !isBrokered(ctx.model)) return;
  const messages = [{ role: 'user' as const, content: [{ type: 'text' as const, text: '.' }], timestamp: Date.now() }];
  const context = { systemPrompt: ctx.getSystemPrompt(), tools: pi.getAllTools(), messages };
  await ctx.modelRegistry
    .streamSimple(ctx.model, context, { headers: { [PRIME_HEADER]: '1' }, maxRetries: 0 })
    .result();
}

/** What Pier needs of a pi whose conversation it follows. */
function serveConversation(pi: ExtensionAPI, nonce: string): void {
  pi.on('session_start', ({ reason }, ctx) => {
    prove(ctx, nonce);
    if (reason === 'reload') ctx.ui.notify('pi has read its skills and context files again.');
  });
  // pi carries on without a word if an extension fails to load again, so the proof is withdrawn beforehand.
  pi.on('session_shutdown', (_event, ctx) => ctx.ui.setStatus(PROOF_KEY, undefined));

  // pi looks for steering right after this, so Pier's queue stays editable until the last moment.
  pi.on('turn_end', async ({ toolResults }, ctx) => {
    if (toolResults.length > 0 && ctx.mode === 'rpc')
      await askPier(CHECK_IN_PATH, { pid: process.pid }).catch(() => {});
  });
  // pi moves in the tree only in its memory, and Pier shows what the file says.
  pi.on('session_tree', () => pi.appendEntry(LEAF_ENTRY));
  reportTerminalNeeds(pi);

  pi.registerCommand(PRIME_COMMAND, { description: 'Used by Pier', handler: (_args, ctx) => prime(pi, ctx) });
  pi.registerCommand(RETRACT_COMMAND, { description: 'Used by Pier', handler: (_args, ctx) => retract(ctx) });
  // pi's own /reload exists only in its terminal UI.
  pi.registerCommand('reload', {
    description: 'Read skills and context files again',
    handler: (_args, ctx) => ctx.reload(),
  });
}

export default async function companion(pi: ExtensionAPI): Promise<void> {
  const { [NONCE_VARIABLE]: nonce, [TOOLS_VARIABLE]: tools, [TRUSTED_VARIABLE]: trusted } = process.env;
  pi.on('tool_call', (event, ctx) => gate(pi, event, ctx));
  pi.on('before_provider_headers', (event, ctx) => {
    if (isBrokered(ctx.model)) event.headers[GATED_HEADER] = '1';
  });
  // pi's own --approve would extend to any folder that a resumed session leads to.
  pi.on('project_trust', ({ cwd }) => ({ trusted: locateTarget('.', cwd).path === trusted ? 'yes' : 'no' }));
  if (tools)
    pi.on('session_start', () => pi.setActiveTools([...new Set([...pi.getActiveTools(), ...tools.split(',')])]));
  if (nonce) serveConversation(pi, nonce);
  else claimSessions(pi);
  if (process.env[ERRAND_VARIABLE])
    pi.registerCommand(ERRAND_COMMAND, {
      description: 'Used by Pier',
      handler: (text, ctx) => runErrand(text, ctx, pi),
    });
  applyBudget(pi);
  applyFailover(pi); // After it, so that a stop at a limit is not taken for a model's failure.
  for (const add of [offerBridges, offerHttpTools, offerTaskTool, applyGuard, applySandbox]) await add(pi);
}
