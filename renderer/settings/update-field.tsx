import { ExternalLink } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Release, UpdateState } from '../../shared/settings.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { pier } from '../pier.ts';
import { FailureCard } from '../ui/failure-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { SwitchRow } from './setting-row.tsx';

export function UpdateField({ updates }: { updates: UpdateState }): ReactNode {
  const { problem, isBusy, run } = useAttempt();
  const [answer, setAnswer] = useState<{ newer?: Release }>();
  const newer = updates.newer ?? answer?.newer;
  const check = async (): Promise<void> => {
    setAnswer(undefined);
    setAnswer({ newer: await pier.call('settings.checkForUpdate', {}) });
  };
  return (
    <div className="space-y-3">
      <SwitchRow
        label="Tell me of new Pier versions"
        help="Looks once a day. It sends nothing about you, and installs nothing."
        isOn={updates.isOn}
        onChange={(checksForPierUpdates) => pier.call('settings.set', { checksForPierUpdates })}
      />
      <div className="flex items-center gap-3">
        <ActionButton action="Check for a new Pier" aria-busy={isBusy} onClick={() => run(check)}>
          Check now
        </ActionButton>
        <p role="status" className="flex min-w-0 flex-wrap gap-x-2">
          {isBusy && <span className="text-muted">Checking…</span>}
          {!isBusy && answer && !newer && <span className="text-muted">Pier is up to date.</span>}
          {!isBusy && newer && (
            <>
              <span className="font-medium wrap-anywhere">Pier {newer.version} is available.</span>
              <a
                href={newer.url}
                target="_blank"
                rel="noreferrer"
                className="flex items-center gap-1.5 rounded text-accent underline underline-offset-2"
              >
                Get it from {new URL(newer.url).host} <ExternalLink />
              </a>
            </>
          )}
        </p>
      </div>
      {problem && !isBusy && <FailureCard problem={problem} />}
    </div>
  );
}
