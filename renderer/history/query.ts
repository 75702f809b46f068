import { create } from 'zustand';
import { MAX_QUERY_LENGTH } from '../../shared/history.ts';
import { goTo } from '../pier.ts';

/** What the list of conversations is searched for. It is outside the page, so that the palette can hand it over. */
export const useQuery = create<string>(() => '');

export function setQuery(query: string): void {
  useQuery.setState(query.slice(0, MAX_QUERY_LENGTH));
}

export function searchConversations(query: string): void {
  setQuery(query);
  goTo({ section: 'conversations', action: 'search' });
}
