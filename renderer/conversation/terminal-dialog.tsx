import { type ReactNode, useState } from 'react';
import { useAction } from '../palette/actions.ts';
import { goTo, pier, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions, DialogBody } from '../ui/dialog.tsx';

/** Opened by the manager's place, so that the quick prompt can lead to it too. */
export function TerminalDialog({ conversation }: { conversation: string }): ReactNode {
  const place = { section: 'conversations', id: conversation } as const;
  const isOpen = useTopic('place')?.action === 'terminal';
  const [isCopied, setCopied] = useState(false);
  useAction('Continue in terminal', () => goTo({ ...place, action: 'terminal' }));
  if (!isOpen) return null;

  const command = `pier pi --conversation ${conversation}`;
  const close = (): void => {
    setCopied(false);
    goTo(place);
  };
  return (
    <Dialog title="Continue in terminal" onClose={close}>
      <DialogBody>
        <p>Copy this command and run it in a terminal. Pier does not open one for you.</p>
        <pre className="rounded-md border border-line bg-panel px-3 py-2 text-xs wrap-anywhere whitespace-pre-wrap">
          {command}
        </pre>
        <p className="text-muted">
          It opens this conversation in pi, and Pier takes it back when you leave. If the command is not found, put it
          on the PATH under Settings.
        </p>
      </DialogBody>
      <DialogActions>
        <Button
          data-first
          look="primary"
          onClick={() => void pier.call('desktop.copy', { text: command }).then(() => setCopied(true))}
        >
          {isCopied ? 'Copied. Paste it in a terminal' : 'Copy command'}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
