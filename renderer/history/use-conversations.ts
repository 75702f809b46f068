import { useEffect, useMemo, useState } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { type Findings, RECENT_CONVERSATIONS } from '../../shared/history.ts';
import type { Problem } from '../../shared/problem.ts';
import { pier, useTopic } from '../pier.ts';
import { useAnswer } from '../ui/use-answer.ts';

/** Only for a query with no word of three letters, which the index cannot narrow down. */
const TYPING_PAUSE_MS = 120;

/** Changes with the input, and with the recent conversations, so that an answer is asked for again. */
function useSubject(input: unknown): unknown {
  const recent = useTopic('conversations');
  return useMemo(() => [input, recent], [input, recent]);
}

/** The recent conversations, and as many older ones as the user has asked for. */
export function useListed(): { listed: ConversationSummary[] | undefined; showMore?(): void } {
  const recent = useTopic('conversations');
  const [limit, setLimit] = useState(RECENT_CONVERSATIONS);
  const longer = useAnswer(
    async () => (limit > RECENT_CONVERSATIONS ? { limit, all: await pier.call('history.list', { limit }) } : undefined),
    useSubject(limit),
  ).value;
  const listed = longer?.all ?? recent;
  const mayHaveMore =
    (listed?.filter(({ isPinned }) => !isPinned).length ?? 0) >= (longer?.limit ?? RECENT_CONVERSATIONS);
  return { listed, showMore: mayHaveMore ? () => setLimit(limit + RECENT_CONVERSATIONS) : undefined };
}

/** The last results stay until the next have come, so that the list does not flicker. */
export function useSearch(typed: string): Partial<Findings> & { problem?: Problem } {
  const [query, setQuery] = useState('');
  useEffect(() => {
    const timer = setTimeout(setQuery, /\S{3}/.test(typed) ? 0 : TYPING_PAUSE_MS, typed.trim());
    return () => clearTimeout(timer);
  }, [typed]);
  const { value, problem } = useAnswer<Findings | undefined>(
    async (signal, onUpdate) =>
      query ? { found: await pier.call('history.search', { query }, { signal, onUpdate }), unread: 0 } : undefined,
    useSubject(query),
  );
  return { ...value, problem };
}

/** An older conversation is asked for by its id. Once it is shown it is in use, and so in the topic. */
export function useSelected(id: string | undefined): { selected?: ConversationSummary; isGone: boolean } {
  const listed = useTopic('conversations')?.find((summary) => summary.id === id);
  const { value: asked, problem } = useAnswer(
    async () => (id && !listed ? pier.call('history.summary', { conversation: id }) : undefined),
    useSubject(id),
  );
  return {
    selected: listed ?? (asked?.id === id ? asked : undefined),
    isGone: id !== undefined && problem?.code === 'not_found',
  };
}
