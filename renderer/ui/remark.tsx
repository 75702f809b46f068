import type { ReactNode } from 'react';

export function Remark({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-2 wrap-anywhere whitespace-pre-wrap text-muted [&>svg]:mt-0.5">
      {icon}
      <span className="min-w-0 select-text">{children}</span>
    </div>
  );
}
