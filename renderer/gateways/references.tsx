import { ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReferenceView } from '../../shared/gateway.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';

function subjectOf({ header, command }: ReferenceView): string {
  return `${header ? `The header ${header}` : 'The key'} comes from ${command === undefined ? 'a variable' : 'a command'}`;
}

function Source({ reference: { command, variables } }: { reference: ReferenceView }): ReactNode {
  return (
    <pre className="rounded-md border border-line bg-page px-2.5 py-1.5 text-xs wrap-anywhere whitespace-pre-wrap">
      {revealHidden(command ?? variables.join(', '))}
    </pre>
  );
}

/** Shows the whole of what would run or be read, and where the result would go. */
export function ReferenceApproval({ id, reference }: { id: string; reference: ReferenceView }): ReactNode {
  const { problem, run } = useAttempt();
  const { fingerprint = '', origin, command } = reference;
  return (
    <section aria-label="Approval" className="flex gap-2.5 rounded-lg border border-warn/30 bg-warn/5 px-3 py-2.5">
      <ShieldQuestion className="mt-0.5 text-warn" />
      <div className="min-w-0 flex-1 space-y-2">
        <p className="font-medium">{subjectOf(reference)} that you have not allowed</p>
        <Source reference={reference} />
        <div className="flex items-center justify-between gap-3">
          <p className="wrap-anywhere text-muted">
            {command === undefined ? 'Its value' : 'It would run as you, and what it prints'} would be sent to {origin}.
          </p>
          <Button onClick={() => run(() => pier.call('gateways.allow', { id, fingerprint }))}>Allow</Button>
        </div>
        {problem && <ProblemCard problem={problem} here />}
      </div>
    </section>
  );
}

export function AllowedReference({ reference }: { reference: ReferenceView }): ReactNode {
  return (
    <div className="space-y-1.5">
      <p className="text-xs text-muted">{subjectOf(reference)}:</p>
      <Source reference={reference} />
    </div>
  );
}
