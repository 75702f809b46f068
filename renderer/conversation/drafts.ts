import { useEffect } from 'react';
import { create } from 'zustand';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import { joinPrompts, type Prompt, textPrompt } from '../../shared/prompt.ts';
import { pier } from '../pier.ts';

const EMPTY = textPrompt('');

/** This window's copy of what is typed and not yet sent, by prompt box. The main process keeps the one that lasts. */
const useDrafts = create<Record<string, Prompt>>(() => ({}));

export function draftOf(box: string): Prompt {
  return useDrafts.getState()[box] ?? EMPTY;
}

export function changeDraft(box: string, change: (draft: Prompt) => Partial<Prompt>): void {
  const before = draftOf(box);
  const { text, images, files } = { ...before, ...change(before) };
  const attached = images === before.images && files === before.files ? undefined : { images, files };
  useDrafts.setState({ [box]: { text, images, files } });
  void pier.call('drafts.write', { box, text, attached });
}

export function editDraft(box: string, edit: (text: string) => string): void {
  changeDraft(box, ({ text }) => ({ text: edit(text) }));
}

/** Ahead of whatever has been typed since. */
export function putBack(box: string, prompts: Prompt[]): void {
  changeDraft(box, (draft) => joinPrompts([...prompts, draft]));
}

const loaded = new Set<string>();

/** What is typed before the first answer comes is added to the stored draft. Later, it has replaced that. */
async function load(box: string): Promise<void> {
  const before = useDrafts.getState()[box];
  const kept = await pier.call('drafts.read', { box });
  if (useDrafts.getState()[box] === before) useDrafts.setState({ [box]: kept });
  else if (!before && !loaded.has(box)) putBack(box, [kept]);
  loaded.add(box);
}

/** Read again on each focus, since another window may have handed text over. */
export function useDraft(box: string): Prompt {
  useEffect(() => {
    const refresh = (): void => void load(box);
    refresh();
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [box]);
  return useDrafts((drafts) => drafts[box] ?? EMPTY);
}

/** Puts prompts that got no answer back in the box that the user is at. */
export function useReturnedPrompts(box: string, conversation: ConversationSnapshot | undefined): void {
  const id = conversation?.id;
  const unanswered = conversation?.transcript.unanswered;
  useEffect(() => {
    if (!id || !unanswered?.length) return undefined;
    const take = async (): Promise<void> =>
      putBack(box, await pier.call('conversations.takeUnanswered', { conversation: id }));
    if (document.hasFocus()) void take();
    window.addEventListener('focus', take);
    return () => window.removeEventListener('focus', take);
  }, [box, id, unanswered]);
}
