import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';

export function Busy({ children, onCancel }: { children: ReactNode; onCancel?(): void }): ReactNode {
  return (
    <div className="flex min-h-7 items-center gap-2 text-muted">
      <LoaderCircle className="motion-safe:animate-spin" />
      <span role="status" className="min-w-0 wrap-anywhere">
        {children}
      </span>
      {onCancel && (
        <Button look="quiet" onClick={onCancel}>
          Cancel
        </Button>
      )}
    </div>
  );
}
