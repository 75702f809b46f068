import { BadgeCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Receipt } from '../../shared/receipts.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { Folded } from '../conversation/folded.tsx';
import { LongText } from '../conversation/long-text.tsx';

/** No Markdown can draw its colour, its icon or its label. A long text leads with its start. */
export function ReceiptCard({
  receipt: { tool, text },
  children,
}: {
  receipt: Receipt;
  children?: ReactNode;
}): ReactNode {
  const [start = ''] = /^(.{0,300}\n?){0,3}/u.exec(text.slice(0, 600).toWellFormed()) ?? [];
  return (
    <section aria-label="Receipt" className="space-y-1 rounded-lg border border-good/40 bg-good/5 px-3 py-2">
      <header className="flex items-center gap-2">
        <BadgeCheck className="text-good" />
        <span className="font-medium text-good">Receipt</span>
        <span className="truncate font-mono text-xs text-muted">{revealHidden(tool)}</span>
      </header>
      <p className="pl-5.5 text-base wrap-anywhere whitespace-pre-wrap select-text empty:hidden">
        {revealHidden(start.trimEnd())}
      </p>
      {start.length < text.length && (
        <Folded title="All of it">
          <pre className="text-xs whitespace-pre-wrap">
            <LongText text={revealHidden(text)} />
          </pre>
        </Folded>
      )}
      {children}
    </section>
  );
}
