import type { ReactNode } from 'react';
import { ProblemMark } from './problem-mark.tsx';
import { UnsavedMark } from './unsaved-mark.tsx';

interface Props {
  isDefault?: boolean;
  isUnsaved?: boolean;
  hasProblem?: boolean;
}

/** What a list says of an entry, beside its title. */
export function RowMark({ isDefault, isUnsaved, hasProblem }: Props): ReactNode {
  return (
    <span className="flex items-center gap-1.5">
      {isUnsaved && <UnsavedMark />}
      {isDefault && <span className="text-xs text-muted">Default</span>}
      {hasProblem && <ProblemMark />}
    </span>
  );
}
