import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProfileView } from '../../shared/profile.ts';
import type { ListedPart } from '../../shared/profile-parts.ts';
import { BOX } from '../ui/choices.tsx';
import { UnsavedMark } from '../ui/unsaved-mark.tsx';
import { OVERVIEWS } from './part-overviews.ts';

interface Props {
  profile: ProfileView;
  parts: readonly ListedPart[];
  unsaved: string[];
  /** The part that the user has just come back from. */
  left: string | undefined;
  onOpen(part: ListedPart): void;
}

/** What a tab holds: each part with what it is for, and how it is set. */
export function PartList({ profile, parts, unsaved, left, onOpen }: Props): ReactNode {
  return (
    <div className={BOX}>
      {parts.map((part) => (
        <button
          key={part}
          type="button"
          autoFocus={part === left}
          className="flex w-full items-center gap-3 px-3.5 py-2.5 text-left -outline-offset-2 hover:bg-hover"
          onClick={() => onOpen(part)}
        >
          <span className="min-w-0 flex-1">
            <span className="flex items-center gap-1.5 font-medium">
              {part} {unsaved.includes(part) && <UnsavedMark />}
            </span>
            <span className="block text-xs text-muted">{OVERVIEWS[part].purpose}</span>
          </span>
          <span className="max-w-1/3 truncate text-muted">{OVERVIEWS[part].state?.(profile)}</span>
          <ChevronRight className="text-muted" />
        </button>
      ))}
    </div>
  );
}
