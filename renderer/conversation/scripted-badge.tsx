import type { ReactNode } from 'react';
import { TOUR } from '../../shared/tour.ts';

export function ScriptedBadge({ profile }: { profile: string }): ReactNode {
  return (
    profile === TOUR && (
      <span className="shrink-0 rounded-full bg-warn/10 px-2.5 text-xs leading-6 font-medium text-warn">
        Scripted, no model
      </span>
    )
  );
}
