import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../shared/gateway-text.ts';
import { Button } from '../ui/button.tsx';
import type { Search } from './use-search.ts';

export function SearchProgress({ search: { count, cancel } }: { search: Search }): ReactNode {
  if (count === undefined) return null;
  return (
    <div className="flex items-center gap-2 text-muted">
      <LoaderCircle className="motion-safe:animate-spin" />
      <span role="status">{count > 0 ? `${counted(count, 'model')} so far…` : 'Asking for models…'}</span>
      <Button look="quiet" onClick={cancel}>
        Cancel
      </Button>
    </div>
  );
}
