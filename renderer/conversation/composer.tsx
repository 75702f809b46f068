import { type ReactNode, useEffect, useRef } from 'react';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import { textPrompt } from '../../shared/prompt.ts';
import { useAction } from '../palette/actions.ts';
import { pier } from '../pier.ts';
import { Chips, PICKER_TITLES } from '../prompt/chips.tsx';
import { Picker } from '../prompt/picker.tsx';
import { PromptBox } from '../prompt/prompt-box.tsx';
import type { Sender } from '../prompt/send-draft.ts';
import { usePicking } from '../prompt/use-picking.ts';
import { VoiceSlot } from '../prompt/voice-slot.tsx';
import { chordLabel } from '../ui/kbd.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { useReturnedPrompts } from './drafts.ts';
import { TurnActions } from './turn-actions.tsx';

const CHOICES = ['model', 'thinking', 'permissions'] as const;

export function followUpPlaceholder(isRunning: boolean): string {
  return isRunning ? `Queue a follow-up, or steer with ${chordLabel('Mod+Enter')}` : 'Ask a follow-up…';
}

/** The manager's prompt box, with the choices and actions around it. */
export function Composer({ conversation }: { conversation: ConversationSnapshot }): ReactNode {
  const { id, transcript } = conversation;
  const target = { ...conversation, ...transcript };
  const attempt = useAttempt();
  const picking = usePicking(target, id);
  const field = CHOICES.find((choice) => choice === picking.field);
  const box = useRef<HTMLTextAreaElement>(null);
  const send: Sender['send'] = (prompt, steers) =>
    pier.call('conversations.prompt', { conversation: id, prompt, steers });
  const surface = { target, conversation, pick: picking.pick, close: () => window.close() };
  const sender: Sender = { box: id, surface, attempt, send };

  useReturnedPrompts(id, conversation);
  useShortcut(SHORTCUTS.back, field && (() => picking.open(undefined)));
  useAction('Compact the conversation', () => attempt.run(() => send(textPrompt('/compact'), false)));
  // Whatever had the focus has gone: a picker, or a card that was answered.
  useEffect(() => {
    if (document.activeElement === document.body && document.getSelection()?.isCollapsed) box.current?.focus();
  }, [field, transcript.approvals.length, transcript.questions.length]);

  return (
    <div className={`mx-auto flex w-full max-w-3xl flex-col gap-2 px-4 narrow:px-2 ${field ? 'min-h-40' : 'shrink-0'}`}>
      {attempt.problem && <ProblemCard problem={attempt.problem} />}
      <div className="flex min-h-0 flex-col rounded-lg border border-edge bg-raised focus-within:border-accent">
        {field ? (
          <Picker
            key={field}
            placeholder={PICKER_TITLES[field]}
            options={picking.options[field]()}
            onClose={() => picking.open(undefined)}
          />
        ) : (
          <div className="flex px-3 pt-2.5 short:pt-1.5">
            <PromptBox
              ref={box}
              opensUp
              className="max-h-[18vh] text-base"
              placeholder={followUpPlaceholder(transcript.running)}
              {...sender}
            />
          </div>
        )}
        <div className="flex h-9 shrink-0 items-center short:h-8 px-1 text-xs">
          <Chips fields={[...CHOICES]} target={target} picking={picking} />
          <div className="ml-auto flex shrink-0 pl-2">
            <TurnActions conversation={conversation} />
            <VoiceSlot sender={sender} />
          </div>
        </div>
      </div>
    </div>
  );
}
