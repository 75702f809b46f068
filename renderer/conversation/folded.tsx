import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** Its content is drawn only while it is open. */
export function Folded({
  title,
  startsOpen = false,
  children,
}: {
  title: string;
  startsOpen?: boolean;
  children: ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <div className="min-w-0">
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex max-w-full items-center gap-2 rounded text-muted hover:text-ink"
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronRight className={isOpen ? 'rotate-90' : ''} />
        <span className="truncate">{title}</span>
      </button>
      {isOpen && <div className="mt-1 ml-1.5 border-l-2 border-line pl-3.5 wrap-anywhere select-text">{children}</div>}
    </div>
  );
}
