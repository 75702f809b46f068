import type { ReactNode } from 'react';

/** A column in the middle of a page that has no header. */
export function Centred({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-1 flex-col overflow-y-auto p-6 narrow:p-3">
      <div className="m-auto w-full max-w-lg space-y-3">{children}</div>
    </div>
  );
}
