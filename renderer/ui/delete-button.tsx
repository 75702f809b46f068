import { LoaderCircle, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '../palette/action-button.tsx';

export function DeleteButton({
  label,
  isBusy,
  onClick,
}: {
  label: string;
  isBusy: boolean;
  onClick(): void;
}): ReactNode {
  return (
    <ActionButton action={label} look="quiet" aria-label={label} title={label} aria-busy={isBusy} onClick={onClick}>
      {isBusy ? <LoaderCircle className="motion-safe:animate-spin" /> : <Trash2 />}
    </ActionButton>
  );
}
