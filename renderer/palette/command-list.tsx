import { Search, TextSearch } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { goTo } from '../pier.ts';
import { search } from '../quick/search.ts';
import { shortMoment } from '../ui/format.ts';
import { Kbd } from '../ui/kbd.tsx';
import { reveal } from '../ui/reveal.ts';
import type { Command } from './use-commands.ts';

const MAX_ROWS = 30;
const PAGE = 8;

function searchAll(query: string): Command {
  return {
    label: query ? `Search all conversations for “${query}”` : 'Search all conversations',
    icon: TextSearch,
    run: () => goTo({ section: 'conversations', action: 'search' }),
  };
}

export function CommandList({
  commands,
  onChoose,
}: {
  commands: Command[];
  onChoose(command: Command): void;
}): ReactNode {
  const [query, setQuery] = useState('');
  const [moved, setMoved] = useState(0);
  const found = search(commands, query);
  const rows = [...found.slice(0, MAX_ROWS), searchAll(query.trim())];
  const active = Math.min(moved, rows.length - 1);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    const next = {
      ArrowDown: (active + 1) % rows.length,
      ArrowUp: (active || rows.length) - 1,
      PageDown: active + PAGE,
      PageUp: Math.max(active - PAGE, 0),
    }[event.key];
    if (next !== undefined) setMoved(next);
    else if (event.key === 'Enter' && rows[active]) onChoose(rows[active]);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div className="flex h-12 shrink-0 items-center gap-3 border-b border-line px-4">
        <Search className="text-muted" />
        <input
          role="combobox"
          aria-label="Action, page or conversation"
          aria-expanded
          aria-controls="commands"
          aria-activedescendant={`command-${active}`}
          placeholder="Find an action, a page or a conversation…"
          spellCheck={false}
          className="flex-1 text-base outline-none"
          value={query}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            setQuery(target.value);
            setMoved(0);
          }}
        />
      </div>
      <div id="commands" role="listbox" aria-label="Matches" tabIndex={-1} className="scroll-py-2 overflow-y-auto p-2">
        {rows.map((command, index) => (
          <button
            key={index === active ? `active ${query}` : index} // A new query scrolls back to its first match.
            ref={index === active ? reveal : undefined}
            id={`command-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            className="flex h-8 w-full items-center gap-3 rounded-md px-2 text-left hover:bg-hover aria-selected:bg-selected"
            onClick={() => onChoose(command)}
          >
            <command.icon className="text-muted" />
            <span className="truncate font-medium">{command.label}</span>{' '}
            <span className="min-w-0 flex-1 truncate text-xs text-muted">{command.detail}</span>
            <span className="flex shrink-0 text-xs text-muted">
              {command.time !== undefined && shortMoment(command.time)}
              {command.chord && <Kbd chord={command.chord} />}
            </span>
          </button>
        ))}
      </div>
      {found.length > MAX_ROWS && (
        <p className="border-t border-line px-4 py-2 text-xs text-muted">
          {(found.length - MAX_ROWS).toLocaleString('en')} more. Type to narrow the list.
        </p>
      )}
    </>
  );
}
