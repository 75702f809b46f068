import { type ReactNode, useEffect, useState } from 'react';
import type { Target } from '../../shared/conversation.ts';
import type { QuickState } from '../../shared/topics.ts';
import { TOUR } from '../../shared/tour.ts';
import { WaitingApproval } from '../approvals/approval-card.tsx';
import { WorktreeOffer } from '../changes/worktree-offer.tsx';
import { useReturnedPrompts } from '../conversation/drafts.ts';
import { PromptBox, sendDraft } from '../conversation/prompt-box.tsx';
import { ScriptedBadge } from '../conversation/scripted-badge.tsx';
import { TranscriptView } from '../conversation/transcript-view.tsx';
import { TurnActions } from '../conversation/turn-actions.tsx';
import { useConversation } from '../conversation/use-conversation.ts';
import { goTo, pier, useTopic } from '../pier.ts';
import { ProblemOrReview } from '../trust/review-panel.tsx';
import { Button } from '../ui/button.tsx';
import { Logo } from '../ui/logo.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { TargetBar } from './target-bar.tsx';
import { TargetPicker } from './target-picker.tsx';
import { useCursor } from './use-cursor.ts';
import { QUICK_BOX, useKeptDraft } from './use-kept-draft.ts';

const MAX_HEIGHT = 560;

function placeholderFor(target: Target, running: boolean | undefined): string {
  if (running !== undefined) return running ? 'Queue a follow-up…' : 'Ask a follow-up…';
  return target.profile === TOUR ? 'Type anything and press Enter to take the Tour' : 'Ask pi…';
}

export function QuickPrompt({ quick }: { quick: QuickState }): ReactNode {
  const { conversation: id, last } = quick;
  const { conversation, problem: unreadable } = useConversation(id);
  const [picking, setPicking] = useState<keyof Target>();
  const profiles = useTopic('profiles') ?? [];
  const attempt = useAttempt();
  const box = useCursor();
  useKeptDraft(quick.draft);
  useReturnedPrompts(QUICK_BOX, conversation);

  // The window comes back on its prompt, and not on a picker that was left open.
  useEffect(() => {
    const closeIfHidden = (): void => setPicking((field) => (document.hidden ? undefined : field));
    document.addEventListener('visibilitychange', closeIfHidden);
    return () => document.removeEventListener('visibilitychange', closeIfHidden);
  }, []);

  const open = (next?: string) => (): void => {
    attempt.clear();
    void pier.call('quick.open', { conversation: next });
  };
  useShortcut(SHORTCUTS.back, () => (picking ? setPicking(undefined) : void pier.call('quick.hide', {})));
  useShortcut(SHORTCUTS.newConversation, open());
  useShortcut(SHORTCUTS.manager, () => goTo(id ? { section: 'conversations', id } : undefined));

  const target: Target = conversation ? { ...conversation, ...conversation.transcript } : quick.target;
  const problem = attempt.problem ?? unreadable;
  const send = (prompt: string): Promise<void> =>
    id ? pier.call('conversations.prompt', { conversation: id, prompt }) : pier.call('quick.start', { prompt });
  const closePicker = (): void => {
    attempt.clear();
    setPicking(undefined);
  };
  return (
    <div className="flex flex-col" style={{ maxHeight: Math.min(MAX_HEIGHT, screen.availHeight * 0.75) }}>
      {picking ? (
        <TargetPicker
          key={picking}
          field={picking}
          target={target}
          quick={quick}
          profiles={profiles}
          onClose={closePicker}
        />
      ) : (
        <>
          <div className="flex items-start gap-3 px-4 py-4">
            <Logo className="size-6" />
            <PromptBox
              ref={box}
              box={QUICK_BOX}
              className="max-h-36 text-lg leading-6"
              placeholder={placeholderFor(target, conversation?.transcript.running)}
              attempt={attempt}
              send={send}
              onRecall={!id && last ? open(last) : undefined}
            />
            <ScriptedBadge profile={target.profile} />
          </div>
          {!id && <WorktreeOffer quick={quick} />}
          {problem && (
            <div className="flex min-h-0 flex-col px-4 pb-3">
              <ProblemOrReview problem={problem} onDecided={() => sendDraft(QUICK_BOX, attempt, send)} />
            </div>
          )}
        </>
      )}
      {conversation && (
        <div hidden={Boolean(picking)} className="flex min-h-0 flex-col border-t border-line">
          <TranscriptView key={id} transcript={conversation.transcript} />
        </div>
      )}
      {conversation && <WaitingApproval conversation={conversation} />}
      <TargetBar
        target={target}
        quick={quick}
        picking={picking}
        onPick={(field) => setPicking(field === picking ? undefined : field)}
      >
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
      </TargetBar>
    </div>
  );
}
