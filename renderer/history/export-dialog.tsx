import type { ReactNode } from 'react';
import type { ExportFormat } from '../../shared/history.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions, DialogBody } from '../ui/dialog.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';

export function ExportDialog({ conversation, onClose }: { conversation: string; onClose(): void }): ReactNode {
  const { problem, run } = useAttempt();
  const save = (format: ExportFormat): void =>
    run(async () => {
      if (await pier.call('history.export', { conversation, format })) onClose();
    });
  return (
    <Dialog title="Export conversation" onClose={onClose}>
      <DialogBody>
        <p className="text-muted">
          One file with the current branch: prompts, replies, thinking, and what tools read and printed. Look it over
          before you share it.
        </p>
        {problem && <ProblemCard problem={problem} />}
      </DialogBody>
      <DialogActions>
        <Button onClick={() => save('markdown')}>Save as Markdown…</Button>
        <Button look="primary" data-first onClick={() => save('html')}>
          Save as HTML…
        </Button>
      </DialogActions>
    </Dialog>
  );
}
