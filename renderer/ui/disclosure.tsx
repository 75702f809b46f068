import { ChevronRight } from 'lucide-react';
import type { ComponentProps, ReactNode, SyntheticEvent } from 'react';

/** Or a form that the browser refuses would seem to do nothing. */
function unfold({ currentTarget }: SyntheticEvent<HTMLDetailsElement>): void {
  currentTarget.open = true;
}

/** Its fields stay in their form while they are folded away. */
export function Disclosure({ title, children, ...details }: ComponentProps<'details'>): ReactNode {
  return (
    <details {...details} onInvalid={unfold} className="group/disclosure">
      <summary className="flex w-fit items-center gap-1.5 rounded text-muted hover:text-ink">
        <ChevronRight className="group-open/disclosure:rotate-90" /> {title}
      </summary>
      <div className="space-y-4 pt-3">{children}</div>
    </details>
  );
}
