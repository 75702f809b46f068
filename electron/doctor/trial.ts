import { PierError } from '../../shared/problem.ts';
import { READING_TOOLS } from '../companion/protocol.ts';
import type { Errands } from '../launch/errands.ts';
import { errandTerms } from '../launch/terms.ts';
import type { Profile } from '../profiles/profile-file.ts';
import type { PiRecord } from '../rpc/records.ts';

/** A local model may have to be loaded first. */
const PATIENCE_MS = 120_000;
/** One to call the tool, and one to show that its result is accepted. */
const MAX_REPLIES = 2;

export interface Trial {
  version: string;
  /** What pi made of a request that failed. */
  error?: string;
  /** Missing if the profile has no harmless tool to try. */
  calledTool?: boolean;
  firstReplyMs: number;
}

/** Sends one small real request through pi, and stops at the first error rather than wait for pi's retries. */
export function runTrial(errands: Errands, profile: Profile, model: string, cancelled: AbortSignal): Promise<Trial> {
  const tool = READING_TOOLS.findLast((name) => (profile.tools as string[]).includes(name));
  const enough = new AbortController();
  let deadline: AbortSignal | undefined;
  const seen = { error: undefined as string | undefined, calledTool: false, replies: 0, startedAt: 0, firstReplyMs: 0 };

  const onRecord = (record: PiRecord): void => {
    if (record.type === 'agent_start') seen.startedAt = performance.now();
    if (deadline?.aborted) return; // pi ends a request that is stopped with a message, which is no answer.
    if (record.type !== 'message_end' || record.message.role !== 'assistant' || enough.signal.aborted) return;
    const { stopReason, errorMessage = '', content } = record.message;
    seen.firstReplyMs ||= performance.now() - seen.startedAt;
    seen.calledTool ||= content.some(({ type }) => type === 'toolCall');
    if (stopReason === 'error') seen.error = errorMessage;
    if (stopReason === 'error' || ++seen.replies >= MAX_REPLIES) enough.abort();
  };

  return errands.run({ profile, model, onRecord, cancelled }, async (agent, { plan }) => {
    const prompt = `This is a test of the connection. ${tool ? `Call the ${tool} tool once, on “.”. Then reply` : 'Reply'} with the word OK.`;
    deadline = AbortSignal.timeout(PATIENCE_MS);
    await agent.prompt(prompt, errandTerms(model, AbortSignal.any([enough.signal, deadline])));
    const wasCutOff = deadline.aborted && !enough.signal.aborted;
    if (seen.error === undefined && (wasCutOff || !seen.firstReplyMs)) {
      const hint = 'Check that the server is not overloaded, and try again.';
      throw new PierError({ code: 'timed_out', message: `${model} did not answer within two minutes.`, hint });
    }
    const { error, calledTool, firstReplyMs } = seen;
    return { version: plan.version, error, calledTool: tool ? calledTool : undefined, firstReplyMs };
  });
}
