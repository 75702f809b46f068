import { ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { type ListedPart, tabOf } from '../../shared/profile-parts.ts';
import { OVERVIEWS } from './part-overviews.ts';

/** It takes the focus, since the row that opened the part has gone. */
export function PartHeading({ part, onBack }: { part: ListedPart; onBack(): void }): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <header className="space-y-0.5">
      <div className="flex items-center gap-1 text-base">
        <button
          type="button"
          aria-label={`Back to ${tabOf(part)}`}
          className="rounded text-muted hover:text-ink"
          onClick={onBack}
        >
          {tabOf(part)}
        </button>
        <ChevronRight className="text-muted" />
        <h3 ref={heading} tabIndex={-1} className="font-semibold outline-none">
          {part}
        </h3>
      </div>
      <p className="text-muted short:hidden">{OVERVIEWS[part].purpose}</p>
    </header>
  );
}
