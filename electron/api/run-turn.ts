import { addAbortListener } from 'node:events';
import type { ParsedInputOf, UpdateOf } from '../../shared/contract.ts';
import { NO_USAGE, type TurnResult } from '../../shared/conversation.ts';
import { PierError } from '../../shared/problem.ts';
import { textPrompt } from '../../shared/prompt.ts';
import { timedOut } from '../conversations/turn.ts';
import type { Core } from '../core.ts';
import { startingFolder } from '../guard/plan.ts';
import type { Choice } from '../launch/planner.ts';
import { endsWithin, whenAborted } from '../platform/async.ts';
import { defaultProfile } from '../profiles/default-profile.ts';
import { workingFolder } from '../remote/folders.ts';
import { isConversationId } from '../subjects/ids.ts';
import type { Visit } from '../subjects/subjects.ts';
import type { Call } from './connection.ts';
import { EventBatcher } from './event-batcher.ts';

type Input = ParsedInputOf<'turns.run'>;
type Wish = Pick<Input, 'conversation' | 'profile' | 'model' | 'cwd' | 'callerCwd'>;

export async function choiceFor({ home, settings, profiles, conversations }: Core, input: Wish): Promise<Choice> {
  if (!input.conversation) {
    const profile = input.profile ?? defaultProfile(settings, profiles);
    const stored = profiles.get(profile);
    const callerCwd = stored.ssh ? home.scratchFolder(profile) : input.callerCwd; // A host has not the caller's folder.
    return {
      profile,
      model: input.model,
      cwd: input.cwd ?? startingFolder(stored, home, callerCwd),
    };
  }
  const conversation = await conversations.get(input.conversation);
  const { profile, cwd, transcript } = conversation;
  conversation.requireFree();
  if (
    (input.profile ?? profile) !== profile ||
    (input.cwd && workingFolder(home, profiles.get(profile), input.cwd) !== cwd)
  ) {
    throw new PierError({
      code: 'conflict',
      message: `That conversation belongs to the profile “${profile}” and the folder ${cwd}.`,
      hint: 'Leave out --profile and --cwd, or start a new conversation.',
    });
  }
  return { profile, cwd, model: input.model ?? transcript.model };
}

type TurnCall = Call<UpdateOf<'turns.run'>>;

async function runInConversation(core: Core, input: Input, call: TurnCall, visit?: Visit): Promise<TurnResult> {
  const { planner, conversations, spares } = core;
  const { prompt, permissions, canApprove, timeout } = input;
  const choice = await choiceFor(core, input);

  // Planning can wait for as long as the keychain's unlock prompt stays open.
  const planned = Promise.race([planner.plan({ ...choice, canAsk: canApprove }, true), whenAborted(call.cancelled)]);
  const unstarted = { conversation: input.conversation ?? null, text: '', usage: NO_USAGE };
  if (timeout && !(await endsWithin(timeout * 1000, planned))) return { ...unstarted, ...timedOut(timeout) };
  const launch = await planned;
  if (!launch) return { ...unstarted, status: 'aborted' };

  const conversation = input.conversation
    ? await conversations.get(input.conversation)
    : conversations.create(launch, () => spares.expect('cli', choice));
  if (!input.conversation) visit?.begin(conversation.id);
  const batcher = new EventBatcher((events) => call.update({ conversation: conversation.id, events }));
  const unfollow = conversation.follow({ onEvent: (event) => batcher.add(event), isInView: () => true });
  try {
    const result = conversation.run(
      {
        prompt: { ...textPrompt(prompt), files: visit?.files ?? [] },
        permissions,
        canApprove,
        timeoutSeconds: timeout,
        owner: call.caller,
      },
      launch,
    );
    if (visit?.notice) conversation.emit({ type: 'notice', text: visit.notice });
    const { turn } = conversation;
    addAbortListener(call.cancelled, () => turn?.interrupt());
    return await result;
  } finally {
    unfollow();
    batcher.close();
  }
}

async function runOnSubject(core: Core, name: string, input: Input, call: TurnCall): Promise<TurnResult> {
  const { home, profiles, subjects } = core;
  const { timeout } = input;
  const { profile, cwd = input.callerCwd } = await choiceFor(core, { ...input, conversation: undefined });
  const stored = profiles.get(profile);
  const subject = { profile, name, cwd: workingFolder(home, stored, cwd), limits: stored.rotation ?? {} };
  // The limit applies to the wait for the subject's earlier turns, and then to the turn itself.
  const deadline = timeout ? [AbortSignal.timeout(Math.ceil(timeout * 1000))] : [];
  const result = await subjects.visit(subject, AbortSignal.any([call.cancelled, ...deadline]), (visit) =>
    runInConversation(core, { ...input, profile, conversation: visit.conversation }, call, visit),
  );
  const ending = timeout && !call.cancelled.aborted ? timedOut(timeout) : { status: 'aborted' as const };
  return result ?? { ...ending, conversation: null, text: '', usage: NO_USAGE };
}

export async function runTurn(core: Core, input: Input, call: TurnCall): Promise<TurnResult> {
  const { conversation } = input;
  return conversation && !(await isConversationId(core.conversations, conversation))
    ? runOnSubject(core, conversation, input, call)
    : runInConversation(core, input, call);
}
