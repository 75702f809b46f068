import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'textarea'> {
  /** For rules, paths and JSON. */
  isCode?: boolean;
}

/** It is at least `rows` high, and grows with its text. */
export function TextArea({ isCode, rows = 2, className, ...rest }: Props): ReactNode {
  return (
    <textarea
      {...rest}
      spellCheck={isCode ? false : undefined}
      className={`${className} block field-sizing-content max-h-96 resize-none ${isCode ? 'font-mono text-xs' : ''}`}
      style={{ minHeight: `calc(${rows}lh + 12px)` }}
    />
  );
}
