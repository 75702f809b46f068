import type { ReactNode } from 'react';
import { counted } from '../../shared/text.ts';
import { Busy } from '../ui/busy.tsx';
import type { Job } from '../ui/use-job.ts';

export function SearchProgress({ search: { isRunning, updates, cancel } }: { search: Job<number> }): ReactNode {
  const count = updates.at(-1);
  return (
    isRunning && <Busy onCancel={cancel}>{count ? `${counted(count, 'model')} so far…` : 'Asking for models…'}</Busy>
  );
}
