import { CircleCheck, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ImportResult } from '../../shared/bundle.ts';
import { startConversation } from '../manager/start-conversation.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { Sentence } from '../ui/problem-card.tsx';
import { Remark } from '../ui/remark.tsx';

/** How an import ended, and the way on to a first prompt. */
export function ImportedCard({ result, undo }: { result: ImportResult; undo: ReactNode }): ReactNode {
  const { profile, notes } = result;
  return (
    <section aria-label="Imported" className="space-y-3 rounded-lg border border-good/30 bg-good/5 p-4">
      <h3 role="status" className="flex items-center gap-2 text-base font-semibold">
        <CircleCheck className="text-good" /> Imported into the profile “{profile}”
      </h3>
      {notes.length > 0 && (
        <div className="max-h-48 space-y-1.5 overflow-y-auto">
          {notes.map(({ message }, index) => (
            <Remark key={index} icon={<Info />}>
              <Sentence text={message} />
            </Remark>
          ))}
        </div>
      )}
      <div className="flex gap-2">
        <ActionButton
          action="Start a conversation"
          look="primary"
          autoFocus
          onClick={() => void startConversation(profile)}
        >
          Start a conversation
        </ActionButton>
        {undo}
      </div>
    </section>
  );
}
