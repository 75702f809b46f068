import type { Usage } from '@earendil-works/pi-ai';
import type { ExtensionAPI, ExtensionContext } from '@earendil-works/pi-coding-agent';
import { describeProblem, type Problem, problemOf } from '../../shared/problem.ts';
import {
  ALLOWANCE_PATH,
  type Allowance,
  BUDGET_COMMAND,
  BUDGET_VARIABLE,
  HELLO_PATH,
  SPENT_PATH,
  type Spent,
  type Stage,
} from '../budgets/protocol.ts';
import { callRoute } from './ask-pier.ts';
import { NONCE_VARIABLE } from './protocol.ts';
import { withRemarks } from './remarks.ts';
import { tell } from './tell.ts';
import { currentModel, isTrial } from './this-pi.ts';

const isLimited = (): boolean => Boolean(process.env[BUDGET_VARIABLE]);

/** Why no request may go out. If Pier cannot be asked, none may. */
async function refusalAt(stage: Stage, ctx: ExtensionContext): Promise<Problem | undefined> {
  if (!isLimited()) return undefined;
  try {
    const { warnings, refusal } = await callRoute<Allowance>(ALLOWANCE_PATH, { stage });
    for (const warning of warnings) tell(ctx, warning);
    return refusal;
  } catch (error) {
    return problemOf(error);
  }
}

async function report(spent: Spent): Promise<void> {
  if (isLimited()) await callRoute(SPENT_PATH, spent);
}

async function reportSummary(usage: Usage | undefined, ctx: ExtensionContext): Promise<void> {
  if (usage) await report({ kind: 'summary', model: currentModel(ctx), outcome: 'completed', usage });
}

/** Asks Pier before each model request, and tells it what each has used. With no limit, it does neither. */
export function applyBudget(pi: ExtensionAPI): void {
  // Check and Verify must work when a limit has been reached.
  if (isTrial()) return;
  let stage: Stage = 'opening';
  let refusal: Problem | undefined;

  // Pier takes the first process that speaks to it for the one that it started, and any other for a sub-agent.
  const greet = async (): Promise<void> => void (isLimited() && (await callRoute(HELLO_PATH, {})));
  pi.on('session_start', greet);
  if (process.env[NONCE_VARIABLE]) {
    pi.registerCommand(BUDGET_COMMAND, {
      description: 'Used by Pier',
      handler: () => {
        process.env[BUDGET_VARIABLE] = '1';
        return greet();
      },
    });
  }

  pi.on('turn_start', async (_event, ctx) => {
    refusal = ctx.signal?.aborted ? undefined : await refusalAt(stage, ctx);
    stage = 'going';
    if (refusal) ctx.abort();
  });
  pi.on('message_end', async ({ message }, ctx) => {
    if (message.role === 'toolResult' && message.usage)
      await report({ kind: 'tool', model: '', outcome: 'completed', usage: message.usage });
    if (message.role !== 'assistant') return undefined;
    if (refusal) {
      // pi does not retry an error that says “out of budget”.
      const errorMessage = `Stopped, out of budget. ${describeProblem(refusal)}`;
      const remarks = { problem: refusal, isUnsent: true };
      return { message: withRemarks({ ...message, stopReason: 'error', errorMessage }, remarks) };
    }
    const { provider, model, usage, stopReason } = message;
    const outcome = ctx.signal?.aborted ? 'stopped' : stopReason === 'error' ? 'failed' : 'completed';
    await report({ kind: 'reply', model: `${provider}/${model}`, outcome, usage });
    return undefined;
  });
  pi.on('agent_settled', async (_event, ctx) => {
    stage = 'opening';
    if (!refusal) await refusalAt('over', ctx);
  });

  const holdBack = async (ctx: ExtensionContext): Promise<{ cancel: true } | undefined> => {
    const problem = await refusalAt(stage, ctx);
    if (problem && ctx.mode === 'tui') tell(ctx, describeProblem(problem));
    return problem && { cancel: true };
  };
  pi.on('session_before_compact', (_event, ctx) => holdBack(ctx));
  pi.on('session_before_tree', ({ preparation }, ctx) => (preparation.userWantsSummary ? holdBack(ctx) : undefined));
  pi.on('session_compact', ({ compactionEntry }, ctx) => reportSummary(compactionEntry.usage, ctx));
  pi.on('session_tree', ({ summaryEntry }, ctx) => reportSummary(summaryEntry?.usage, ctx));
  // No hook tells what keeping a cache warm has cost.
  pi.on('cache_warming_decision', () => (isLimited() ? { action: 'stop' } : undefined));
}
