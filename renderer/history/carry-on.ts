import { QUICK_BOX } from '../../shared/conversation.ts';
import type { Continuation } from '../../shared/history.ts';
import { putBack } from '../conversation/drafts.ts';
import { goTo, pier } from '../pier.ts';

/** Shows the conversation in this window, with its prompt in the box ahead of whatever was typed there. */
export async function carryOn({ conversation, draft }: Continuation): Promise<void> {
  const isQuick = location.pathname.endsWith('/quick.html');
  if (draft) putBack(isQuick ? QUICK_BOX : conversation, [draft]);
  if (isQuick) await pier.call('quick.open', { conversation });
  else goTo({ section: 'conversations', id: conversation });
}
