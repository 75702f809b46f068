import type { ReactNode } from 'react';
import { reveal } from '../ui/reveal.ts';
import type { Completion } from './use-completions.ts';

interface Props {
  id: string;
  completions: Completion[];
  active: number;
  onChoose(completion: Completion): void;
}

/** The focus stays in the prompt box, whose keys move through it. */
export function CompletionList({ id, completions, active, onChoose }: Props): ReactNode {
  return (
    <div id={id} role="listbox" aria-label="Completions" tabIndex={-1} className="-mx-1.5 max-h-49 overflow-y-auto">
      {completions.map((completion, index) => (
        <button
          key={completion.label}
          ref={index === active ? reveal : undefined}
          id={`${id}-${index}`}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          className="flex h-7 w-full items-center gap-3 rounded-md px-1.5 text-left hover:bg-hover aria-selected:bg-selected"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onChoose(completion)}
        >
          <span className="min-w-24 truncate font-mono text-xs">{completion.label}</span>
          <span className="min-w-0 flex-1 truncate text-muted">{completion.detail}</span>
        </button>
      ))}
    </div>
  );
}
