import { QUICK_BOX } from '../shared/conversation.ts';
import { joinPrompts } from '../shared/prompt.ts';
import type { Core } from './core.ts';

/** Stops every pi, saves what is unsent, and leaves nothing of conversations that were deleted or not to be kept. */
export async function closeCore(core: Core): Promise<void> {
  const { conversations, drafts, history, log } = core;
  for (const conversation of conversations.open) {
    const { id, queue, turn } = conversation;
    const unsent = [...conversation.takeUnanswered(), ...queue.takeAll()];
    if (unsent.length > 0) drafts.write(id, joinPrompts([...unsent, drafts.read(id)]), () => true);
    turn?.interrupt();
  }
  const steps = [
    () => core.supervisor.close(),
    () => core.ledger.flush(),
    () => history.close(),
    () => drafts.close((box) => box === QUICK_BOX || history.locate(box) !== undefined),
    () => core.changes.forgetGone(),
    () => core.trash.empty(),
  ];
  for (const step of steps) await Promise.try(step).catch(log);
}
