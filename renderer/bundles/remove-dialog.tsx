import type { ReactNode } from 'react';
import type { BundleRemoval, BundleView } from '../../shared/bundle.ts';
import { counted } from '../../shared/text.ts';
import { pier } from '../pier.ts';
import { Busy } from '../ui/busy.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions, DialogBody } from '../ui/dialog.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { offerUndo } from '../ui/undo.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

function consequences({ profiles, trimmed, gateways, notes }: BundleRemoval): string[] {
  return [
    ...profiles.map(
      ({ name, conversations }) =>
        `The profile “${name}” goes${conversations > 0 ? `, with its ${counted(conversations, 'conversation')}` : ''}.`,
    ),
    ...trimmed.map((name) => `The profile “${name}” loses what the bundle added.`),
    ...gateways.map((id) => `The gateway “${id}” goes, with its keys.`),
    ...notes.map(({ message }) => message),
    'You can undo this until Pier quits.',
  ];
}

export function RemoveDialog({ bundle: { id }, onClose }: { bundle: BundleView; onClose(): void }): ReactNode {
  const removal = useAnswer(() => pier.call('bundles.removal', { bundle: id }));
  const attempt = useAttempt();
  const problem = attempt.problem ?? removal.problem;
  const remove = async (): Promise<void> => {
    const { token } = await pier.call('bundles.remove', { bundle: id });
    onClose();
    offerUndo({ text: `Removed the bundle “${id}”.`, token, place: { section: 'bundles', id } });
  };
  return (
    <Dialog title={`Remove ${id}?`} onClose={onClose}>
      <DialogBody>
        {removal.value ? (
          <ul className="list-disc space-y-1 pl-4 wrap-anywhere marker:text-muted">
            {consequences(removal.value).map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        ) : (
          !problem && <Busy>Looking at what it added…</Busy>
        )}
        {problem && <FailureCard problem={problem} />}
      </DialogBody>
      <DialogActions>
        <Button data-first onClick={onClose}>
          Cancel
        </Button>
        <Button look="primary" aria-busy={attempt.isBusy} disabled={!removal.value} onClick={() => attempt.run(remove)}>
          Remove
        </Button>
      </DialogActions>
    </Dialog>
  );
}
