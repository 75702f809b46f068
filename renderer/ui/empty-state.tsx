import type { ReactNode } from 'react';

interface Props {
  icon: ReactNode;
  title: string;
  text: string;
  children?: ReactNode;
}

export function EmptyState({ icon, title, text, children }: Props): ReactNode {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-2 p-6 text-center short:p-3">
      <div className="mb-1 rounded-xl border border-line bg-panel p-3 text-muted short:hidden [&>svg.lucide]:size-5">
        {icon}
      </div>
      <h2 className="text-base font-semibold">{title}</h2>
      <p className="text-balance text-muted">{text}</p>
      <div className="mt-2 flex flex-wrap justify-center gap-2">{children}</div>
    </div>
  );
}
