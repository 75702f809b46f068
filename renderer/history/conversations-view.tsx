import { MessagesSquare, Pin } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { type Found, MAX_FOUND, splitAtMarks, stillReading } from '../../shared/history.ts';
import { ConversationDetail } from '../conversation/conversation-detail.tsx';
import { ListDetail, type Row } from '../manager/panes.tsx';
import { startConversation } from '../manager/start-conversation.ts';
import { goTo, useTopic } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';
import { folderName } from '../ui/format.ts';
import { chordLabel } from '../ui/kbd.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { shortMoment } from '../ui/short-moment.ts';
import { Welcome } from '../welcome/welcome.tsx';
import { setQuery, useQuery } from './query.ts';
import { SearchField } from './search-field.tsx';
import { useListed, useSearch, useSelected } from './use-conversations.ts';

const MARKS: Record<ConversationSummary['state'], ReactNode> = {
  idle: null,
  working: <span className="shrink-0 text-xs text-accent">Working</span>,
  'needs-you': <span className="shrink-0 text-xs font-medium text-warn">Needs you</span>,
  unread: <span role="img" aria-label="Unread" className="size-2 shrink-0 rounded-full bg-accent" />,
};

function NothingSelected({ hasAny }: { hasAny: boolean }): ReactNode {
  const settings = useTopic('settings');
  const gateways = useTopic('gateways');
  if (!settings || !gateways) return null;
  const hotkey = `Press ${chordLabel(settings.hotkey)} anywhere to ask pi.`;
  // A gateway that is only for voice leaves the user with nothing to ask yet.
  if (gateways.every(({ models, problems }) => models.length + problems.length === 0))
    return <Welcome hotkey={hotkey} />;
  if (hasAny) {
    const text = 'Read it, answer what it is waiting for, or carry it on.';
    return <EmptyState icon={<MessagesSquare />} title="Choose a conversation" text={text} />;
  }
  return (
    <EmptyState icon={<MessagesSquare />} title="No conversations yet" text={hotkey}>
      <Button look="primary" onClick={() => void startConversation()}>
        Open the quick prompt
      </Button>
    </EmptyState>
  );
}

function Gone(): ReactNode {
  return (
    <EmptyState
      icon={<MessagesSquare />}
      title="That conversation is gone"
      text="It was deleted, or its file was moved."
    >
      <Button onClick={() => goTo({ section: 'conversations' })}>Show the others</Button>
    </EmptyState>
  );
}

function Excerpt({ snippet }: Pick<Found, 'snippet'>): ReactNode {
  return (
    <span className="my-0.5 line-clamp-2 text-xs wrap-anywhere">
      {splitAtMarks(snippet).map((piece, index) =>
        index % 2 ? (
          <mark key={index} className="rounded-xs bg-accent/20 font-medium text-ink">
            {piece}
          </mark>
        ) : (
          piece
        ),
      )}
    </span>
  );
}

function rowOf(summary: ConversationSummary | Found): Row {
  const { id, title, profile, cwd, updatedAt, state, isPinned, isFromTerminal } = summary;
  const pin = isPinned && <Pin role="img" aria-label="Pinned" className="text-muted" />;
  return {
    id,
    title,
    detail: isFromTerminal ? `Terminal · ${folderName(cwd)}` : profile,
    time: shortMoment(updatedAt),
    mark: MARKS[state] ?? pin,
    excerpt: 'snippet' in summary && <Excerpt snippet={summary.snippet} />,
  };
}

function SearchOutcome({ found, unread, problem }: ReturnType<typeof useSearch>): ReactNode {
  if (problem) return <ProblemCard problem={problem} />;
  if (!found) return <Busy>Searching…</Busy>;
  if (unread) return <Busy>{stillReading(unread)}</Busy>;
  const { length } = found;
  const count = length === MAX_FOUND ? `The first ${length}. Add a word to narrow them down.` : `${length} found`;
  return (
    <p role="status" className="px-2 py-1.5 text-xs text-muted">
      {length === 0 ? 'No conversation holds all of those words.' : count}
    </p>
  );
}

export function ConversationsView({ id }: { id?: string }): ReactNode {
  const query = useQuery();
  useEffect(() => () => setQuery(''), []);
  const isSearching = /\S/.test(query);
  const { listed, showMore } = useListed();
  const search = useSearch(query);
  const { selected, isGone } = useSelected(id);
  const rows = isSearching ? (search.found ?? []) : listed;
  const more = showMore && (
    <Button look="quiet" onClick={showMore}>
      Show more
    </Button>
  );
  // Nothing is selected unasked, because showing a conversation marks it as read.
  return (
    <ListDetail
      section="conversations"
      rows={rows?.map(rowOf)}
      selected={id}
      filter={(isSearching || Boolean(listed?.length)) && <SearchField query={query} onChange={setQuery} />}
      footer={isSearching ? <SearchOutcome {...search} /> : more}
    >
      {selected ? (
        <ConversationDetail key={selected.id} summary={selected} />
      ) : isGone ? (
        <Gone />
      ) : (
        <NothingSelected hasAny={Boolean(listed?.length)} />
      )}
    </ListDetail>
  );
}
