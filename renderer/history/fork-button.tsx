import { GitFork } from 'lucide-react';
import type { ReactNode } from 'react';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { FailureDialog } from '../ui/failure-dialog.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { carryOn } from './carry-on.ts';

const LABELS = { user: 'Fork from this prompt', assistant: 'Fork from this reply' };

interface Props {
  conversation: string;
  from: 'user' | 'assistant';
  at: number;
}

export function ForkButton({ conversation, from, at }: Props): ReactNode {
  const attempt = useAttempt();
  const fork = (): void =>
    attempt.run(() => pier.call('history.fork', { conversation, message: { from, at } }).then(carryOn));
  return (
    <>
      <Button look="quiet" className="h-6! px-1.5!" aria-label={LABELS[from]} title={LABELS[from]} onClick={fork}>
        <GitFork />
      </Button>
      <FailureDialog title="Not forked" attempt={attempt} />
    </>
  );
}
