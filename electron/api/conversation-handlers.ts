import { QUICK_BOX } from '../../shared/conversation.ts';
import type { conversationMethods } from '../../shared/methods/conversations.ts';
import { joinPrompts, textPrompt } from '../../shared/prompt.ts';
import { listCommands } from '../completions/commands.ts';
import { FolderFiles } from '../completions/folder-files.ts';
import { piScalesImages } from '../conversations/image-limits.ts';
import { readEarlier } from '../conversations/restore.ts';
import type { Core } from '../core.ts';
import { whenAborted } from '../platform/async.ts';
import { requireModel } from '../profiles/models.ts';
import type { Handlers } from './connection.ts';
import { EventBatcher } from './event-batcher.ts';

export function conversationHandlers(core: Core): Pick<Handlers, keyof typeof conversationMethods> {
  const { gateways, profiles, history, conversations, drafts, quick } = core;
  const files = new FolderFiles(core.resources);

  return {
    async 'conversations.follow'({ conversation: id }, { caller, update, cancelled }): Promise<void> {
      const conversation = await conversations.get(id);
      const batcher = new EventBatcher((events) => update({ events }));
      update({ snapshot: conversation.snapshot });
      const unfollow = conversation.follow({
        onEvent: (event) => batcher.add(event),
        isInView: () => caller.isInView(),
      });
      await whenAborted(cancelled);
      unfollow();
      batcher.close();
    },
    'conversations.earlier': ({ conversation, before }) => readEarlier(history, conversation, before),
    'conversations.prompt': async ({ conversation, prompt, steers }) =>
      (await conversations.get(conversation)).submit(prompt, steers),
    'conversations.takeUnanswered': async ({ conversation }) =>
      (await conversations.get(conversation)).takeUnanswered(),
    'conversations.stop': async ({ conversation }) => (await conversations.get(conversation)).turn?.interrupt(),
    async 'conversations.configure'({ conversation: id, ...choices }): Promise<void> {
      const conversation = await conversations.get(id);
      if (choices.model) requireModel(gateways, profiles.get(conversation.profile), choices.model);
      await conversations.configure(conversation, choices);
    },

    'queue.take': async ({ conversation, id }) =>
      (await conversations.get(conversation)).queue.take((queued) => queued.id === id),
    'queue.steer': async ({ conversation, id, steers }) =>
      (await conversations.get(conversation)).queue.steer(id, steers),
    'questions.answer': async ({ conversation, id, answer }) =>
      (await conversations.get(conversation)).questions.answer(id, answer),

    'drafts.read': ({ box }) => drafts.read(box),
    'drafts.write'({ box, text, attached }): Promise<void> {
      drafts.write(box, { ...drafts.read(box), ...attached, text });
      if (box === QUICK_BOX) quick.type(text);
      return drafts.whenSaved(box);
    },
    'drafts.handOver'({ conversation: box }): void {
      drafts.write(box, joinPrompts([drafts.read(box), drafts.read(QUICK_BOX)]));
      drafts.write(QUICK_BOX, textPrompt(''));
      quick.type('');
    },

    'images.mayScale': (target) => piScalesImages(core, target),

    'completions.commands': ({ conversation }) => listCommands(core, conversation),
    'completions.files': ({ cwd, query }) => files.find(cwd, query),
  };
}
