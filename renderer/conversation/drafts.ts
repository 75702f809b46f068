import { useEffect } from 'react';
import { create } from 'zustand';
import type { ConversationSnapshot } from '../../shared/conversation.ts';

/** What is typed and not yet sent, by prompt box. */
export const useDrafts = create<Record<string, string>>(() => ({}));

export function editDraft(box: string, edit: (draft: string) => string): void {
  useDrafts.setState((drafts) => ({ [box]: edit(drafts[box] ?? '') }));
}

const returned = new Set<string>();

/** Puts prompts that got no answer back in the box, once, ahead of whatever has been typed since. */
export function useReturnedPrompts(box: string, conversation: ConversationSnapshot | undefined): void {
  const items = conversation?.transcript.items;
  const last = items?.at(-1);
  const ending = `${conversation?.id} ${items?.length}`;
  useEffect(() => {
    if (last?.kind !== 'ending' || last.unanswered.length === 0 || returned.has(ending)) return;
    returned.add(ending);
    editDraft(box, (draft) => [...last.unanswered, draft].filter(Boolean).join('\n\n'));
  }, [box, last, ending]);
}
