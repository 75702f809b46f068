import { Maximize2 } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { QUICK_BOX, type Target } from '../../shared/conversation.ts';
import { textPrompt } from '../../shared/prompt.ts';
import type { QuickState } from '../../shared/topics.ts';
import { TOUR } from '../../shared/tour.ts';
import { WorktreeOffer } from '../changes/worktree-offer.tsx';
import { followUpPlaceholder } from '../conversation/composer.tsx';
import { changeDraft, useReturnedPrompts } from '../conversation/drafts.ts';
import { ScriptedBadge } from '../conversation/scripted-badge.tsx';
import { TranscriptView } from '../conversation/transcript-view.tsx';
import { TurnActions } from '../conversation/turn-actions.tsx';
import { useConversation } from '../conversation/use-conversation.ts';
import { StatusLine, Waiting } from '../conversation/waiting.tsx';
import { goTo, pier } from '../pier.ts';
import { Chips } from '../prompt/chips.tsx';
import { PromptBox } from '../prompt/prompt-box.tsx';
import { type Sender, sendDraft } from '../prompt/send-draft.ts';
import { usePicking } from '../prompt/use-picking.ts';
import { VoiceSlot } from '../prompt/voice-slot.tsx';
import { useZoom } from '../settings/zoom.ts';
import { ProblemOrReview } from '../trust/review-panel.tsx';
import { Button } from '../ui/button.tsx';
import { chordLabel } from '../ui/kbd.tsx';
import { Logo } from '../ui/logo.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { TargetPicker } from './target-picker.tsx';
import { useCursor } from './use-cursor.ts';

const MAX_HEIGHT = 560;
const MAX_SHARE_OF_SCREEN = 0.75;
const FIELDS: (keyof Target)[] = ['profile', 'model', 'thinking', 'cwd', 'permissions'];

function placeholderFor(target: Target, running: boolean | undefined): string {
  if (running !== undefined) return followUpPlaceholder(running);
  return target.profile === TOUR ? 'Type anything and press Enter to take the Tour' : 'Ask pi…';
}

const hide = (): void => void pier.call('quick.hide', {});

/** The turn goes on meanwhile, and what is typed goes along. */
async function handOver(conversation: string | undefined): Promise<void> {
  if (!conversation) return goTo();
  await pier.call('drafts.handOver', { conversation });
  changeDraft(QUICK_BOX, () => textPrompt(''));
  goTo({ section: 'conversations', id: conversation });
}

export function QuickPrompt({ quick }: { quick: QuickState }): ReactNode {
  const { conversation: id, last } = quick;
  const { conversation, problem: unreadable } = useConversation(id);
  const target: Target = conversation ? { ...conversation, ...conversation.transcript } : quick.target;
  const picking = usePicking(target, id);
  const attempt = useAttempt();
  const box = useCursor();
  const maxHeight = Math.min(MAX_HEIGHT, (screen.availHeight * MAX_SHARE_OF_SCREEN * 100) / useZoom());
  useReturnedPrompts(QUICK_BOX, conversation);

  // The window comes back on its prompt, and not on a picker that was left open.
  useEffect(() => {
    const closeIfHidden = (): void => void (document.hidden && picking.open(undefined));
    document.addEventListener('visibilitychange', closeIfHidden);
    return () => document.removeEventListener('visibilitychange', closeIfHidden);
  }, [picking.open]);

  const open = (next?: string) => (): void => {
    attempt.clear();
    void pier.call('quick.open', { conversation: next });
  };
  useShortcut(SHORTCUTS.back, () => (picking.field ? picking.open(undefined) : hide()));
  useShortcut(SHORTCUTS.newConversation, open());
  useShortcut(SHORTCUTS.manager, () => void handOver(id));

  const problem = attempt.problem ?? unreadable;
  const sender: Sender = {
    box: QUICK_BOX,
    surface: { target, conversation, pick: picking.pick, close: hide },
    attempt,
    send: (prompt, steers) =>
      id
        ? pier.call('conversations.prompt', { conversation: id, prompt, steers })
        : pier.call('quick.start', { prompt }),
  };
  const toManager = id ? 'Open in the manager' : 'Open the manager';
  const closePicker = (): void => {
    attempt.clear();
    picking.open(undefined);
  };
  return (
    <div className="flex flex-col" style={{ maxHeight }}>
      {picking.field ? (
        <TargetPicker
          key={picking.field}
          field={picking.field}
          target={target}
          quick={quick}
          picking={picking}
          onClose={closePicker}
        />
      ) : (
        <>
          <div className="flex items-start gap-3 px-4 py-4">
            <Logo className="size-6" />
            <PromptBox
              ref={box}
              className="max-h-36 text-lg leading-6"
              placeholder={placeholderFor(target, conversation?.transcript.running)}
              onRecall={!id && last ? open(last) : undefined}
              {...sender}
            />
            <ScriptedBadge profile={target.profile} />
            <Button
              look="quiet"
              className="-my-0.5 -mr-2"
              aria-label={toManager}
              title={`${toManager} (${chordLabel(SHORTCUTS.manager)})`}
              onClick={() => void handOver(id)}
            >
              <Maximize2 />
            </Button>
          </div>
          {!id && <WorktreeOffer quick={quick} />}
          {problem && (
            <div className="flex min-h-0 flex-col px-4 pb-3">
              <ProblemOrReview problem={problem} onDecided={() => sendDraft(sender)} />
            </div>
          )}
        </>
      )}
      {conversation && (
        <>
          <div hidden={Boolean(picking.field)} className="flex min-h-0 shrink-100000 flex-col border-t border-line">
            <TranscriptView key={id} conversation={conversation} />
          </div>
          <Waiting conversation={conversation} box={QUICK_BOX} />
          {!picking.field && <StatusLine transcript={conversation.transcript} />}
        </>
      )}
      <footer className="mt-auto flex h-10 shrink-0 items-center border-t border-line bg-panel px-2 text-xs has-data-dictating:[&>button_kbd]:hidden">
        {/* Beside a conversation or a dictation, its own keys need the room. */}
        <Chips
          fields={FIELDS}
          target={target}
          picking={picking}
          scratchFolder={quick.scratchFolder}
          mayShowChords={!id}
        />
        <div className="ml-auto flex shrink-0 pl-2">
          {conversation && <TurnActions conversation={conversation} />}
          {id ? (
            <Button look="quiet" chord={SHORTCUTS.newConversation} onClick={open()}>
              New
            </Button>
          ) : (
            last && (
              <Button look="quiet" chord="ArrowUp" onClick={open(last)}>
                Last
              </Button>
            )
          )}
          <VoiceSlot sender={sender} />
        </div>
      </footer>
    </div>
  );
}
