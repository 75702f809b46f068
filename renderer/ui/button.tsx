import type { ComponentProps, ReactNode } from 'react';
import { Kbd } from './kbd.tsx';

const LOOKS = {
  primary: 'bg-accent px-3 font-medium text-on-accent enabled:hover:brightness-110',
  plain: 'border border-edge bg-raised px-3 font-medium enabled:hover:bg-hover',
  quiet: 'px-2 text-muted enabled:hover:bg-selected enabled:hover:text-ink',
};

interface Props extends ComponentProps<'button'> {
  look?: keyof typeof LOOKS;
  /** Shown after the label. */
  chord?: string;
}

export function Button({ look = 'plain', chord, className = '', children, ...rest }: Props): ReactNode {
  return (
    <button
      type="button"
      className={`inline-flex h-7 items-center gap-1.5 rounded-md whitespace-nowrap disabled:opacity-50 ${LOOKS[look]} ${className}`}
      {...rest}
    >
      {children}
      {chord && (
        <span className="contents narrow:hidden">
          <Kbd chord={chord} />
        </span>
      )}
    </button>
  );
}
