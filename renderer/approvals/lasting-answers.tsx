import { type ReactNode, useId, useState } from 'react';
import type { Answer, Approval } from '../../shared/approval.ts';
import { useAction } from '../palette/actions.ts';
import { Button } from '../ui/button.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';

interface Props {
  approval: Approval;
  /** Nothing until the card is armed. */
  answer: ((answer: Answer) => void) | undefined;
}

/** The rules on offer, and the two answers that keep one. */
export function LastingAnswers({ approval: { offers, savesIn }, answer }: Props): ReactNode {
  const name = useId();
  const [offer, setOffer] = useState(0);
  const keeping = (keep: Answer['keep']): (() => void) | undefined =>
    answer && (() => answer({ allow: true, keep, offer }));
  const forConversation = keeping('conversation');
  const always = savesIn ? keeping('profile') : undefined;
  useShortcut(SHORTCUTS.allowForConversation, forConversation);
  useAction('Allow for this conversation', forConversation, SHORTCUTS.allowForConversation);
  useAction(`Always allow ${offers[offer]?.join(', ')}`, always);

  return (
    <div className="flex shrink-0 flex-wrap items-center justify-end gap-x-2 gap-y-1 py-1.5 pr-2 pl-3">
      <div className="flex min-w-0 grow items-baseline gap-1">
        <span id={name} className="shrink-0 text-muted">
          {offers.length > 0 ? 'Or allow' : 'Or allow exactly this again'}
        </span>
        {offers.length > 0 && (
          <div role="radiogroup" aria-labelledby={name} className="max-h-22 min-w-0 overflow-y-auto p-1">
            {offers.map((rules, index) => (
              <label key={String(rules)} className="flex items-baseline gap-1.5">
                <input
                  type="radio"
                  name={name}
                  className="shrink-0 translate-y-0.5 accent-accent"
                  checked={index === offer}
                  onChange={() => setOffer(index)}
                />
                <code className="text-xs leading-5 wrap-anywhere whitespace-pre-wrap">{rules.join(', ')}</code>
              </label>
            ))}
          </div>
        )}
      </div>
      <div className="flex gap-2">
        <Button chord={SHORTCUTS.allowForConversation} disabled={!forConversation} onClick={forConversation}>
          For this conversation
        </Button>
        {savesIn && (
          <Button title={`Saves the rule in the profile “${savesIn}”`} disabled={!always} onClick={always}>
            Always
          </Button>
        )}
      </div>
    </div>
  );
}
