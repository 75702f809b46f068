import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface Props {
  name: string;
  /** For a name that is a heading, and no file's. */
  isHeading?: boolean;
  /** At the end of the name's line. */
  mark?: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}

/** A file's name, which unfolds into its text. The text is drawn only once it is asked for. */
export function FoldedText({ name, isHeading, mark, startsOpen = false, children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <div>
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex min-h-7 w-full items-center gap-1.5 px-2.5 text-left -outline-offset-2 hover:bg-hover"
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronRight className={`text-muted ${isOpen ? 'rotate-90' : ''}`} />
        <span className={`mr-auto wrap-anywhere ${isHeading ? '' : 'font-mono text-xs'}`}>{name}</span>
        <span className="shrink-0 text-xs text-muted">{mark}</span>
      </button>
      {isOpen && (
        <pre className="border-t border-line bg-panel px-3 py-2 text-xs leading-5 wrap-anywhere whitespace-pre-wrap">
          {children}
        </pre>
      )}
    </div>
  );
}
