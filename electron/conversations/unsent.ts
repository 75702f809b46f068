import { QUICK_BOX } from '../../shared/conversation.ts';
import { isBlank, joinPrompts, type Prompt } from '../../shared/prompt.ts';
import type { Foundation } from '../core.ts';

/**
 * For a quit: stops every turn, and puts what waits for an answer back in its box. The function that is returned saves
 * the boxes, once pi has written all that it will.
 */
export function recallUnsent({ conversations, drafts, history, profiles }: Foundation): () => Promise<void> {
  const putBack = (box: string, prompts: Prompt[]): void => {
    if (!prompts.every(isBlank)) drafts.write(box, joinPrompts([...prompts, drafts.read(box)]));
  };
  const recalled = conversations.open.map((conversation) => {
    const { id, profile, queue, turn } = conversation;
    const entry = { id, profile, running: turn?.request.owner ? undefined : turn?.request.prompt };
    putBack(id, [...conversation.takeUnanswered(), ...queue.takeAll()]);
    conversation.events.subscribe((event) => {
      if (event.type !== 'settled' || event.unanswered.length === 0) return;
      entry.running = undefined;
      putBack(id, conversation.takeUnanswered());
    });
    turn?.interrupt();
    return entry;
  });

  return () => {
    // A conversation with no file will have no box either.
    for (const { id, profile, running } of recalled)
      if (!history.locate(id) && profiles.view(profile).history)
        putBack(QUICK_BOX, [running ?? [], drafts.read(id)].flat());
    return drafts.close((box) => box === QUICK_BOX || history.locate(box) !== undefined);
  };
}
