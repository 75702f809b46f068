import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ProblemCard } from '../ui/problem-card.tsx';
import { MAX_ROWS, type Option, search } from '../ui/search.ts';
import { SearchList } from '../ui/search-list.tsx';
import { takeFocus } from '../ui/take-focus.ts';
import { useAttempt } from '../ui/use-attempt.ts';

interface Props {
  placeholder: string;
  options: Option[];
  /** An option made from what was typed, listed first. */
  fromQuery?(query: string): Option | undefined;
  /** Listed last, whatever is typed. */
  always?: Option;
  onClose(): void;
}

export function Picker({ placeholder, options, fromQuery, always, onClose }: Props): ReactNode {
  const [query, setQuery] = useState('');
  const { problem, run } = useAttempt();
  const found = search(options, query);
  return (
    <SearchList
      ref={takeFocus}
      placeholder={placeholder}
      query={query}
      onQuery={setQuery}
      rows={[fromQuery?.(query.trim()) ?? [], found.slice(0, MAX_ROWS), always ?? []].flat()}
      leftOut={found.length - MAX_ROWS}
      notice={problem && <ProblemCard problem={problem} />}
      onChoose={(option) => run(() => option.choose().then(onClose))}
    >
      {({ label, detail, isCurrent }) => (
        <>
          <span className="grid w-6 shrink-0 place-items-center text-accent">{isCurrent && <Check />}</span>
          <span className="min-w-10 truncate font-medium">{label}</span>
          <span className="min-w-16 flex-1 truncate text-muted" title={detail}>
            {detail}
          </span>
        </>
      )}
    </SearchList>
  );
}
