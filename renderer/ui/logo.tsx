import type { ReactNode } from 'react';
import { LOGO_PATH } from '../../shared/logo.ts';

export function Logo({ className }: { className: string }): ReactNode {
  return (
    <svg viewBox="0 0 32 32" aria-hidden="true" className={`shrink-0 ${className}`}>
      <rect x="1" y="1" width="30" height="30" rx="8" className="fill-accent" />
      <path d={LOGO_PATH} fill="none" strokeWidth="2.6" strokeLinecap="round" className="stroke-on-accent" />
    </svg>
  );
}
