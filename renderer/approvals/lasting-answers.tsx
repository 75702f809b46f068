import { type ReactNode, useId, useState } from 'react';
import type { Answer, Approval } from '../../shared/approval.ts';
import { useAction } from '../palette/actions.ts';
import { Button } from '../ui/button.tsx';
import { useShortcut } from '../ui/shortcuts.ts';

const FOR_CONVERSATION = 'Mod+Shift+G';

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
  useShortcut(FOR_CONVERSATION, forConversation);
  useAction('Allow for this conversation', forConversation, FOR_CONVERSATION);
  useAction(`Always allow ${offers[offer]?.join(', ')}`, always);

  return (
    <div className="flex shrink-0 items-center gap-2 py-1.5 pr-2 pl-3">
      <span id={name} className="text-muted">
        Allow
      </span>
      {offers.length === 0 ? (
        <span className="mr-auto -ml-1 text-muted">exactly this again</span>
      ) : (
        <div role="radiogroup" aria-labelledby={name} className="mr-auto max-h-20 min-w-0 overflow-y-auto p-1">
          {offers.map((rules, index) => (
            <label key={String(rules)} className="flex items-start gap-1.5">
              <input
                type="radio"
                name={name}
                className="mt-1 shrink-0 accent-accent"
                checked={index === offer}
                onChange={() => setOffer(index)}
              />
              <code className="text-xs leading-5 wrap-anywhere whitespace-pre-wrap">{rules.join('\n')}</code>
            </label>
          ))}
        </div>
      )}
      <Button chord={FOR_CONVERSATION} disabled={!forConversation} onClick={forConversation}>
        For this conversation
      </Button>
      {savesIn && (
        <Button title={`Saves the rule in the profile “${savesIn}”`} disabled={!always} onClick={always}>
          Always
        </Button>
      )}
    </div>
  );
}
