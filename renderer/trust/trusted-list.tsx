import type { ReactNode } from 'react';
import { revealHidden } from '../../shared/tool-text.ts';
import type { TrustDecision } from '../../shared/trust.ts';
import { pier, useTopic } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { Group, LIST } from '../ui/choices.tsx';

const DECISIONS: Record<TrustDecision, string> = { trusted: 'Trusted', own: 'Your own', declined: 'Left out' };

export function TrustedList(): ReactNode {
  const records = useTopic('trusted') ?? [];
  return (
    records.length > 0 && (
      <Group label="Trusted code" help="Forget a decision, and Pier asks again before it next runs.">
        <ul className={LIST}>
          {records.map(({ id, title, decision }) => (
            <li key={id} className="flex items-center gap-2 py-0.5 pr-1 pl-2.5">
              <span className="mr-auto py-1 font-mono text-xs wrap-anywhere">{revealHidden(title)}</span>
              <span className="shrink-0 text-xs text-muted">{DECISIONS[decision]}</span>
              <Button
                look="quiet"
                aria-label={`Forget ${title}`}
                onClick={() => void pier.call('trust.forget', { id })}
              >
                Forget
              </Button>
            </li>
          ))}
        </ul>
      </Group>
    )
  );
}
