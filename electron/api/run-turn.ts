import { addAbortListener } from 'node:events';
import type { ParsedInputOf, UpdateOf } from '../../shared/contract.ts';
import type { TurnResult } from '../../shared/conversation.ts';
import { PierError } from '../../shared/problem.ts';
import type { Conversation } from '../conversations/conversation.ts';
import type { Core } from '../core.ts';
import type { Launch } from '../launch/planner.ts';
import { realFolder } from '../platform/paths.ts';
import type { Call } from './connection.ts';
import { EventBatcher } from './event-batcher.ts';

type Input = ParsedInputOf<'turns.run'>;

interface Ready {
  conversation: Conversation;
  launch: Launch;
}

async function begin({ settings, profiles, planner, conversations, spares }: Core, input: Input): Promise<Ready> {
  const profile = input.profile ?? profiles.preferred(settings.read().value.profile);
  const choice = { profile, model: input.model, cwd: input.cwd ?? profiles.get(profile).cwd ?? input.callerCwd };
  const launch = await planner.plan(choice, true);
  return { launch, conversation: conversations.create(launch, () => spares.expect('cli', choice)) };
}

async function resume({ planner, conversations }: Core, id: string, input: Input): Promise<Ready> {
  const { profile, cwd, transcript } = await conversations.get(id);
  if ((input.profile ?? profile) !== profile || (input.cwd && realFolder(input.cwd) !== cwd)) {
    throw new PierError({
      code: 'conflict',
      message: `That conversation belongs to the profile “${profile}” and the folder ${cwd}.`,
      hint: 'Leave out --profile and --cwd, or start a new conversation.',
    });
  }
  const launch = await planner.plan({ profile, cwd, model: input.model ?? transcript.model }, true);
  return { launch, conversation: await conversations.get(id) }; // Nothing held it open while the plan was made.
}

export async function runTurn(core: Core, input: Input, call: Call<UpdateOf<'turns.run'>>): Promise<TurnResult> {
  const { conversation, launch } = await (input.conversation
    ? resume(core, input.conversation, input)
    : begin(core, input));
  const { prompt, permissions, canApprove, timeout } = input;
  const batcher = new EventBatcher((events) => call.update({ conversation: conversation.id, events }));
  const unfollow = conversation.follow({ onEvent: (event) => batcher.add(event), isInView: () => true });
  try {
    const result = conversation.run(
      { prompt, permissions, canApprove, timeoutSeconds: timeout, owner: call.caller },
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
