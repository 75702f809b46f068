import type { ReactNode } from 'react';
import { revealHidden } from '../../shared/tool-text.ts';

/** One file's unified diff. */
export function DiffView({ patch }: { patch: string }): ReactNode {
  return <pre className="text-xs leading-5 wrap-anywhere whitespace-pre-wrap">{revealHidden(patch)}</pre>;
}
