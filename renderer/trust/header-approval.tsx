import { ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import type { UnagreedHeader } from '../../shared/trust.ts';
import { Button } from '../ui/button.tsx';

export function HeaderApproval({ header, onAllow }: { header: UnagreedHeader; onAllow(): void }): ReactNode {
  const { name, variables, origin } = header;
  return (
    <div className="my-1 mr-1.5 flex items-center gap-2.5 rounded-lg border border-warn/30 bg-warn/5 py-1.5 pr-1.5 pl-2.5">
      <ShieldQuestion className="text-warn" />
      <p className="min-w-0 flex-1 wrap-anywhere">
        Its {name} header would send {variables.join(' and ')} to {origin}.
      </p>
      <Button aria-label={`Allow ${name} for ${origin}`} onClick={onAllow}>
        Allow
      </Button>
    </div>
  );
}
