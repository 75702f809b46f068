import { useEffect, useState } from 'react';
import { editDraft, useDrafts } from '../conversation/drafts.ts';
import { pier } from '../pier.ts';

/** One draft, whichever conversation is shown, so that typed text is never out of sight. */
export const QUICK_BOX = 'quick';

/** The main process holds the draft too, to bring it back after a reload and to reopen where it was typed. */
export function useKeptDraft(kept: string): void {
  const [atLoad] = useState(kept);
  useEffect(() => {
    editDraft(QUICK_BOX, () => atLoad);
    return useDrafts.subscribe((drafts) => void pier.call('quick.type', { draft: drafts[QUICK_BOX] ?? '' }));
  }, [atLoad]);
}
