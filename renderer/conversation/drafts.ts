import { useEffect } from 'react';
import { create } from 'zustand';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import { pier } from '../pier.ts';

/** What is typed and not yet sent, by prompt box. */
export const useDrafts = create<Record<string, string>>(() => ({}));

export function editDraft(box: string, edit: (draft: string) => string): void {
  useDrafts.setState((drafts) => ({ [box]: edit(drafts[box] ?? '') }));
}

/** Puts prompts that got no answer back in the box that the user is at, ahead of whatever has been typed since. */
export function useReturnedPrompts(box: string, conversation: ConversationSnapshot | undefined): void {
  const id = conversation?.transcript.unanswered.length ? conversation.id : undefined;
  useEffect(() => {
    if (!id) return undefined;
    const take = async (): Promise<void> => {
      const prompts = await pier.call('conversations.takeUnanswered', { conversation: id });
      editDraft(box, (draft) => [...prompts, draft].filter(Boolean).join('\n\n'));
    };
    if (document.hasFocus()) void take();
    window.addEventListener('focus', take);
    return () => window.removeEventListener('focus', take);
  }, [box, id]);
}
