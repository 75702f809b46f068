import { useEffect } from 'react';
import { create } from 'zustand';
import type { TurnChangeList } from '../../shared/changes.ts';
import { pier } from '../pier.ts';

const useLists = create<Record<string, Map<number, TurnChangeList> | undefined>>(() => ({}));
const follows = new Map<string, { users: number; canceller: AbortController }>();

/** All the turns of a conversation that are on screen share one call. */
function follow(conversation: string): () => void {
  const shared = follows.get(conversation) ?? { users: 0, canceller: new AbortController() };
  const { signal } = shared.canceller;
  const add = (lists: TurnChangeList[]): void => {
    if (signal.aborted) return;
    const known = useLists.getState()[conversation] ?? [];
    useLists.setState({ [conversation]: new Map([...known, ...lists.map((list) => [list.turn, list] as const)]) });
  };
  if (!follows.has(conversation))
    pier.call('changes.follow', { conversation }, { onUpdate: add, signal }).catch(() => add([]));
  follows.set(conversation, shared);
  shared.users++;
  // A moment later, so that one turn can leave the screen as another comes.
  return () =>
    void setTimeout(() => {
      if (--shared.users > 0) return;
      shared.canceller.abort();
      follows.delete(conversation);
      useLists.setState({ [conversation]: undefined });
    });
}

interface Known {
  isLoaded: boolean;
  list?: TurnChangeList;
  /** Whether no later turn changed anything. */
  isLatest: boolean;
}

export function useTurnChanges(conversation: string, turn: number): Known {
  useEffect(() => follow(conversation), [conversation]);
  const lists = useLists((all) => all[conversation]);
  return { isLoaded: Boolean(lists), list: lists?.get(turn), isLatest: turn === Math.max(...(lists?.keys() ?? [])) };
}
