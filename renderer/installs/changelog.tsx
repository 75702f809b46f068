import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ReleaseNotes } from '../../shared/install.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';

/** Drawn only while it is open, since there may be dozens. */
function Release({ notes, isFirst }: { notes: ReleaseNotes; isFirst: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(isFirst);
  return (
    <details
      open={isOpen}
      className="group border-t border-line"
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary className="-mx-2 my-1 flex h-7 items-center gap-1.5 rounded-md px-2 font-medium -outline-offset-2 hover:bg-hover">
        <ChevronRight className="text-muted group-open:rotate-90" /> {notes.version}
        <span className="ml-auto font-normal text-muted">{notes.date}</span>
      </summary>
      <div className="pb-4 pl-5 [&>.markdown]:text-sm">{isOpen && <Markdown text={notes.text} isFinal />}</div>
    </details>
  );
}

export function Changelog({ version }: { version: string }): ReactNode {
  const { value, problem, retry } = useAnswer((signal) => pier.call('installs.changelog', { version }, { signal }));
  if (problem) return <ProblemCard problem={problem} here action={<Button onClick={retry}>Try again</Button>} />;
  if (!value?.length)
    return <p className="text-muted">{value ? 'Its changelog has no entry for it.' : 'Fetching the changelog…'}</p>;
  return (
    <section aria-label="Changelog">
      {value.map((notes, index) => (
        <Release key={notes.version} notes={notes} isFirst={index === 0} />
      ))}
    </section>
  );
}
