import type { ReactNode } from 'react';

/** Hidden from the name of the tab or row that it marks, which should stay the same. */
export function UnsavedMark(): ReactNode {
  return <span aria-hidden title="Unsaved changes" className="inline-block size-1.5 shrink-0 rounded-full bg-warn" />;
}
