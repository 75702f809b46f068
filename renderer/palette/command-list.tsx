import { TextSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { searchConversations } from '../history/query.ts';
import { Kbd } from '../ui/kbd.tsx';
import { search } from '../ui/search.ts';
import { SearchList } from '../ui/search-list.tsx';
import { shortMoment } from '../ui/short-moment.ts';
import type { Command } from './use-commands.ts';

const MAX_ROWS = 30;

function searchAll(query: string): Command {
  return {
    label: query ? `Search all conversations for “${query}”` : 'Search all conversations',
    icon: TextSearch,
    run: () => searchConversations(query),
  };
}

interface Props {
  commands: Command[];
  onChoose(command: Command): void;
}

export function CommandList({ commands, onChoose }: Props): ReactNode {
  const [query, setQuery] = useState('');
  const found = search(commands, query);
  return (
    <SearchList
      placeholder="Find an action, a page or a conversation…"
      query={query}
      onQuery={setQuery}
      rows={[...found.slice(0, MAX_ROWS), searchAll(query.trim())]}
      leftOut={found.length - MAX_ROWS}
      onChoose={onChoose}
    >
      {({ icon: Icon, label, detail, time, chord }) => (
        <>
          <Icon className="mx-1.25 text-muted" />
          <span className="truncate font-medium">{label}</span>{' '}
          <span className="min-w-16 flex-1 truncate text-xs text-muted empty:min-w-0">{detail}</span>
          <span className="flex shrink-0 text-xs text-muted">
            {time !== undefined && shortMoment(time)}
            {chord && <Kbd chord={chord} />}
          </span>
        </>
      )}
    </SearchList>
  );
}
