import { useEffect, useState } from 'react';
import type { ConversationSnapshot, ConversationUpdate } from '../../shared/conversation.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { reduceTranscript } from '../../shared/transcript.ts';
import { pier } from '../pier.ts';

interface Followed {
  conversation?: ConversationSnapshot;
  problem?: Problem;
}

/** A conversation, live: the main process's snapshot of it, kept up by the reducer that the main process uses too. */
export function useConversation(id: string | undefined): Followed {
  const [followed, setFollowed] = useState<Followed & { id?: string }>({});
  useEffect(() => {
    if (!id) return undefined;
    const leaving = new AbortController();
    let conversation: ConversationSnapshot;
    const onUpdate = (update: ConversationUpdate): void => {
      conversation =
        'snapshot' in update
          ? update.snapshot
          : { ...conversation, transcript: reduceTranscript(conversation.transcript, update.events) };
      if (!leaving.signal.aborted) setFollowed({ id, conversation });
    };
    pier
      .call('conversations.follow', { conversation: id }, { signal: leaving.signal, onUpdate })
      .catch((error) => leaving.signal.aborted || setFollowed({ id, problem: problemOf(error) }));
    return () => leaving.abort();
  }, [id]);
  return followed.id === id ? followed : {};
}
