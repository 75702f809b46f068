import { type ReactNode, useId } from 'react';

/** One row of the review: what it is about in the margin, and beside that what will happen. */
export function ReviewSection({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={id}
      className="grid grid-cols-[5rem_minmax(0,1fr)] gap-x-4 gap-y-2 py-4 narrow:grid-cols-1"
    >
      <h3 id={id} className="font-medium text-muted">
        {title}
      </h3>
      <div className="space-y-2.5 wrap-anywhere">{children}</div>
    </section>
  );
}

const TONES = { plain: 'bg-selected text-muted', warn: 'bg-warn/10 text-warn' };

export function Badge({ tone = 'plain', children }: { tone?: keyof typeof TONES; children: ReactNode }): ReactNode {
  return (
    <span className={`ml-2 rounded px-1.5 py-px text-xs font-normal whitespace-nowrap ${TONES[tone]}`}>{children}</span>
  );
}

interface ReadProps {
  subject: string;
  isOpen: boolean;
  onChange(isOpen: boolean): void;
}

export function ReadButton({ subject, isOpen, onChange }: ReadProps): ReactNode {
  const verb = isOpen ? 'Hide' : 'Read';
  return (
    <button
      type="button"
      aria-label={`${verb} ${subject}`}
      aria-expanded={isOpen}
      className="-mr-1 shrink-0 rounded px-1 text-xs font-medium text-accent hover:underline"
      onClick={() => onChange(!isOpen)}
    >
      {verb}
    </button>
  );
}
