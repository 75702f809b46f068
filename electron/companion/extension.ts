// The extension that Pier loads into every pi, sub-agents included.
import { basename, dirname } from 'node:path';
import type { ExtensionAPI, ExtensionContext } from '@earendil-works/pi-coding-agent';
import { gate } from './gate.ts';
import {
  BROKER_VARIABLE,
  GATED_HEADER,
  NONCE_VARIABLE,
  PRIME_COMMAND,
  PRIME_HEADER,
  PROOF_KEY,
  type Proof,
  RETRACT_COMMAND,
} from './protocol.ts';
import { retract } from './retract.ts';
import { locateTarget } from './target.ts';

function isBrokered(model: ExtensionContext['model']): boolean {
  return Boolean(model?.baseUrl.startsWith(`${process.env[BROKER_VARIABLE]}/`));
}

function prove(pi: ExtensionAPI, ctx: ExtensionContext): void {
  const skills = pi
    .getCommands()
    .filter((command) => command.source === 'skill')
    .map(
      ({ sourceInfo: { path } }) => locateTarget(basename(path) === 'SKILL.md' ? dirname(path) : path, ctx.cwd).path,
    );
  const nonce = process.env[NONCE_VARIABLE] ?? '';
  const proof: Proof = {
    nonce,
    cwd: locateTarget('.', ctx.cwd).path,
    sessionFile: ctx.sessionManager.getSessionFile(),
    skills,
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

export default function companion(pi: ExtensionAPI): void {
  pi.on('tool_call', gate);
  pi.on('before_provider_headers', (event, ctx) => {
    if (isBrokered(ctx.model)) event.headers[GATED_HEADER] = '1';
  });
  pi.on('session_start', ({ reason }, ctx) => {
    prove(pi, ctx);
    if (reason === 'reload') ctx.ui.notify('pi has read its skills and context files again.');
  });
  // pi carries on without a word if an extension fails to load again, so the proof is withdrawn beforehand.
  pi.on('session_shutdown', (_event, ctx) => ctx.ui.setStatus(PROOF_KEY, undefined));

  pi.registerCommand(PRIME_COMMAND, { description: 'Used by Pier', handler: (_args, ctx) => prime(pi, ctx) });
  pi.registerCommand(RETRACT_COMMAND, { description: 'Used by Pier', handler: (_args, ctx) => retract(ctx) });
  // pi's own /reload exists only in its terminal UI.
  pi.registerCommand('reload', {
    description: 'Read skills and context files again',
    handler: (_args, ctx) => ctx.reload(),
  });
}
