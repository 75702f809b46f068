import type { ReactNode } from 'react';
import { ActionButton } from '../palette/action-button.tsx';
import { pier, useTopic } from '../pier.ts';
import { Sentence } from '../ui/problem-card.tsx';

export function DefaultRow({ name }: { name: string }): ReactNode {
  const current = useTopic('settings')?.profile;
  const text =
    current === name
      ? 'This is the default: the quick prompt and `pier run` start on it.'
      : `The default profile is “${current}”.`;
  return (
    <div className="flex min-h-7 items-center justify-between gap-3">
      <p aria-live="polite" className="min-w-0 wrap-anywhere text-muted">
        {current && <Sentence text={text} />}
      </p>
      {/* The default is whichever profile the quick prompt was last set to. */}
      {current && current !== name && (
        <ActionButton
          action="Make this the default profile"
          onClick={() => void pier.call('quick.choose', { profile: name })}
        >
          Make default
        </ActionButton>
      )}
    </div>
  );
}
