import type { ReactNode } from 'react';
import { Busy } from './busy.tsx';

/** In place of a page. It shows only after a moment, so that a quick answer causes no flash. */
export function Loading({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="m-auto opacity-100 transition-opacity delay-300 starting:opacity-0">
      <Busy>{children}</Busy>
    </div>
  );
}
