import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import { MAX_QUERY_LENGTH } from '../../shared/history.ts';
import { enterRow } from '../manager/panes.tsx';
import { useAction } from '../palette/actions.ts';
import { goTo } from '../pier.ts';
import { CONTROL } from '../ui/form.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import { usePlaceAction } from './use-place-action.ts';

function enterList(event: KeyboardEvent): void {
  if (event.nativeEvent.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return;
  event.preventDefault();
  const first = document.querySelector<HTMLElement>('[data-row]');
  if (first) enterRow(first);
}

export function SearchField({ query, onChange }: { query: string; onChange(query: string): void }): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const focus = (): void => {
    field.current?.focus();
    field.current?.select();
  };
  // A narrow window hides the list while it shows a conversation.
  const reach = (): void =>
    field.current?.checkVisibility() ? focus() : goTo({ section: 'conversations', action: 'search' });
  useShortcut(SHORTCUTS.search, reach);
  useAction('Search conversations', reach, SHORTCUTS.search);
  usePlaceAction({ search: focus });
  return (
    <search className="relative m-2">
      <Search className="pointer-events-none absolute top-2.25 left-2 text-muted" />
      <input
        ref={field}
        type="search"
        aria-label="Search conversations"
        placeholder="Search"
        maxLength={MAX_QUERY_LENGTH}
        className={`${CONTROL} pl-7! [&::-webkit-search-cancel-button]:hidden`}
        value={query}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={enterList}
      />
    </search>
  );
}
