import type { KeyboardEvent, ReactNode, Ref } from 'react';
import type { Attempt } from '../ui/use-attempt.ts';
import { editDraft, useDrafts } from './drafts.ts';

interface Props {
  /** Whose draft it shows. */
  box: string;
  placeholder: string;
  className: string;
  attempt: Attempt;
  send(prompt: string): Promise<void>;
  /** The up arrow in an empty box. */
  onRecall?(): void;
  ref?: Ref<HTMLTextAreaElement>;
}

/** The text leaves the box only once Pier has it, and what was typed meanwhile stays. */
export function sendDraft(box: string, attempt: Attempt, send: Props['send']): void {
  const draft = useDrafts.getState()[box] ?? '';
  if (!draft.trim()) return;
  attempt.run(() =>
    send(draft).then(() => editDraft(box, (now) => (now.startsWith(draft) ? now.slice(draft.length) : now))),
  );
}

export function PromptBox({ box, placeholder, className, attempt, send, onRecall, ref }: Props): ReactNode {
  const draft = useDrafts((drafts) => drafts[box] ?? '');

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'ArrowUp' && !draft) onRecall?.();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    sendDraft(box, attempt, send);
  };

  return (
    <textarea
      ref={ref}
      aria-label="Prompt"
      rows={1}
      value={draft}
      placeholder={placeholder}
      className={`field-sizing-content min-w-0 flex-1 resize-none outline-none ${className}`}
      onKeyDown={onKeyDown}
      onChange={({ target }) => editDraft(box, () => target.value)}
    />
  );
}
