import { addAbortListener } from 'node:events';
import type { ParsedInputOf, UpdateOf } from '../../shared/contract.ts';
import { NO_USAGE, type TurnResult } from '../../shared/conversation.ts';
import { PierError } from '../../shared/problem.ts';
import { textPrompt } from '../../shared/prompt.ts';
import { timedOut } from '../conversations/turn.ts';
import type { Core } from '../core.ts';
import type { Choice } from '../launch/planner.ts';
import { endsWithin, whenAborted } from '../platform/async.ts';
import { realFolder } from '../platform/paths.ts';
import { defaultProfile } from '../profiles/default-profile.ts';
import type { Call } from './connection.ts';
import { EventBatcher } from './event-batcher.ts';

type Input = ParsedInputOf<'turns.run'>;
type Wish = Pick<Input, 'conversation' | 'profile' | 'model' | 'cwd' | 'callerCwd'>;

export async function choiceFor({ settings, profiles, conversations }: Core, input: Wish): Promise<Choice> {
  if (!input.conversation) {
    const profile = input.profile ?? defaultProfile(settings, profiles);
    return { profile, model: input.model, cwd: input.cwd ?? profiles.get(profile).cwd ?? input.callerCwd };
  }
  const conversation = await conversations.get(input.conversation);
  const { profile, cwd, transcript } = conversation;
  conversation.requireFree();
  if ((input.profile ?? profile) !== profile || (input.cwd && realFolder(input.cwd) !== cwd)) {
    throw new PierError({
      code: 'conflict',
      message: `That conversation belongs to the profile “${profile}” and the folder ${cwd}.`,
      hint: 'Leave out --profile and --cwd, or start a new conversation.',
    });
  }
  return { profile, cwd, model: input.model ?? transcript.model };
}

export async function runTurn(core: Core, input: Input, call: Call<UpdateOf<'turns.run'>>): Promise<TurnResult> {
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
  const batcher = new EventBatcher((events) => call.update({ conversation: conversation.id, events }));
  const unfollow = conversation.follow({ onEvent: (event) => batcher.add(event), isInView: () => true });
  try {
    const result = conversation.run(
      { prompt: textPrompt(prompt), permissions, canApprove, timeoutSeconds: timeout, owner: call.caller },
      launch,
    );
    const { turn } = conversation;
    addAbortListener(call.cancelled, () => turn?.interrupt());
    return await result;
  } finally {
    unfollow();
    batcher.close();
  }
}
