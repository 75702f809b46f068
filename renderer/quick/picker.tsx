import { Check, Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { ProblemCard } from '../ui/problem-card.tsx';
import { reveal } from '../ui/reveal.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { MAX_ROWS, type Option, search } from './search.ts';

interface Props {
  placeholder: string;
  options: Option[];
  /** An option made from what was typed, listed first. */
  fromQuery?(query: string): Option | undefined;
  /** Listed last, whatever is typed. */
  always?: Option;
  onClose(): void;
}

const focus = (input: HTMLElement | null): void => input?.focus();

export function Picker({ placeholder, options, fromQuery, always, onClose }: Props): ReactNode {
  const [query, setQuery] = useState('');
  const [moved, setMoved] = useState<number>();
  const { problem, run } = useAttempt();

  const found = search(options, query);
  const rows = [fromQuery?.(query.trim()) ?? [], found.slice(0, MAX_ROWS), always ?? []].flat();
  const current = rows.findIndex((row) => row.isCurrent);
  const active = moved ?? (query ? 0 : Math.max(current, 0));
  const choose = (option: Option | undefined): void => option && run(() => option.choose().then(onClose));

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setMoved((active + step + rows.length) % (rows.length || 1));
    else if (event.key === 'Enter') choose(rows[active]);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div className="flex h-14 shrink-0 items-center gap-3 border-b border-line px-4">
        <span className="grid size-6 place-items-center text-muted">
          <Search />
        </span>
        <input
          ref={focus}
          role="combobox"
          aria-label={placeholder}
          aria-expanded
          aria-controls="options"
          aria-activedescendant={rows[active] && `option-${active}`}
          placeholder={placeholder}
          className="flex-1 text-lg outline-none"
          value={query}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            setQuery(target.value);
            setMoved(undefined);
          }}
        />
      </div>
      {problem && (
        <div className="px-2 pt-2">
          <ProblemCard problem={problem} />
        </div>
      )}
      <div
        id="options"
        role="listbox"
        aria-label={placeholder}
        tabIndex={-1}
        className="max-h-80 scroll-py-2 overflow-y-auto p-2 empty:hidden"
      >
        {rows.map((option, index) => (
          <button
            key={`${option.label} ${option.detail}`}
            ref={index === active ? reveal : undefined}
            id={`option-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            className="flex h-8 w-full items-center gap-3 rounded-md px-2 text-left hover:bg-hover aria-selected:bg-selected"
            onClick={() => choose(option)}
          >
            <span className="grid w-6 shrink-0 place-items-center text-accent">{option.isCurrent && <Check />}</span>
            <span className="min-w-10 truncate font-medium">{option.label}</span>
            <span className="min-w-0 flex-1 truncate text-muted">{option.detail}</span>
          </button>
        ))}
      </div>
      {found.length > MAX_ROWS && (
        <p className="px-4 pb-2 text-xs text-muted">{found.length - MAX_ROWS} more. Type to narrow the list.</p>
      )}
      {rows.length === 0 && <p className="p-6 text-center text-muted">Nothing matches.</p>}
    </>
  );
}
