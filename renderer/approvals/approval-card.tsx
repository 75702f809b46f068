import { ShieldQuestion } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import type { Answer, Approval } from '../../shared/approval.ts';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import { describeCall, revealHidden } from '../../shared/tool-text.ts';
import { useAction } from '../palette/actions.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { DiffView } from '../ui/diff-view.tsx';
import { Kbd } from '../ui/kbd.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import { useArmed } from '../ui/use-armed.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { LastingAnswers } from './lasting-answers.tsx';

interface Props {
  conversation: string;
  approval: Approval;
  othersWaiting: number;
}

/** It never takes the focus, and no plain key answers it from elsewhere. */
function ApprovalCard({ conversation, approval, othersWaiting }: Props): ReactNode {
  const isArmed = useArmed();
  const { problem, run } = useAttempt();
  const [reason, setReason] = useState('');
  const reasonBox = useRef<HTMLInputElement>(null);
  const cameFrom = useRef<EventTarget>(null);

  const answer = (given: Answer): void => {
    // The card is about to go, and the keyboard would be left nowhere.
    if (cameFrom.current instanceof HTMLElement) cameFrom.current.focus();
    run(() => pier.call('approvals.answer', { conversation, approval: approval.id, ...given }));
  };
  const allow = isArmed ? (): void => answer({ allow: true }) : undefined;
  const refuse = isArmed ? (): void => answer({ allow: false, reason }) : undefined;
  const giveReason = (): void => reasonBox.current?.focus();
  const onReasonKey = (event: KeyboardEvent): void => {
    // The quick prompt sends every typed letter to its own box.
    if (event.key !== 'Escape' && !event.ctrlKey && !event.metaKey) event.stopPropagation();
    if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    refuse?.();
  };
  useShortcut(SHORTCUTS.allow, allow);
  useShortcut(SHORTCUTS.refuse, refuse);
  useShortcut(SHORTCUTS.giveReason, giveReason);
  useAction('Allow once', allow, SHORTCUTS.allow);
  useAction('Refuse', refuse, SHORTCUTS.refuse);
  useAction('Refuse with a reason', giveReason, SHORTCUTS.giveReason);

  const { verb, subject } = describeCall(approval);
  const { preview, mistakes } = approval;
  const lines = subject.split('\n').length;
  const hasOtherInput = !preview && (approval.tool === 'write' || approval.tool === 'edit');
  return (
    <section
      aria-label="Approval"
      className="mx-auto mb-3 flex max-h-88 min-h-30 w-[calc(100%-2rem)] max-w-184 flex-col divide-y divide-warn/25 overflow-y-auto narrow:w-[calc(100%-1rem)] narrow:mb-1 rounded-lg border border-warn/40 bg-warn/5"
      onFocus={({ currentTarget, relatedTarget }) => {
        if (relatedTarget && !currentTarget.contains(relatedTarget)) cameFrom.current = relatedTarget;
      }}
    >
      <header className="flex items-center gap-2 py-2 pr-2 pl-3 short:py-1">
        <ShieldQuestion className="text-warn" />
        <h2 role="alert" className="mr-auto min-w-0 font-medium wrap-anywhere">
          {approval.fromSubAgent ? 'A sub-agent' : 'pi'} asks to{' '}
          {verb === approval.tool ? `use ${verb}` : verb.toLowerCase()}
          <span className="font-normal text-muted">
            {lines > 1 && ` · ${lines} lines`}
            {othersWaiting > 0 && ` · ${othersWaiting} more waiting`}
          </span>
        </h2>
        <Button chord={SHORTCUTS.refuse} disabled={!refuse} onClick={refuse}>
          Refuse
        </Button>
        <Button look="primary" chord={SHORTCUTS.allow} disabled={!allow} onClick={allow}>
          Allow
        </Button>
      </header>
      <div
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long command must be scrollable from the keyboard
        tabIndex={0}
        className="min-h-9 grow narrow:shrink-0 space-y-1.5 overflow-y-auto bg-page px-3 py-2 text-xs leading-5 wrap-anywhere -outline-offset-2"
      >
        <pre className="whitespace-pre-wrap">{subject}</pre>
        {preview?.remark && <p className="font-medium text-warn">{revealHidden(preview.remark)}</p>}
        {preview?.patch && <DiffView patch={preview.patch} />}
        {hasOtherInput && <pre className="whitespace-pre-wrap">{revealHidden(JSON.stringify(approval.input))}</pre>}
        {mistakes.map((mistake) => (
          <p key={mistake} className="text-bad">
            {mistake}.
          </p>
        ))}
      </div>
      {approval.canRepeat && <LastingAnswers approval={approval} answer={isArmed ? answer : undefined} />}
      {problem && (
        <p role="alert" className="px-3 py-1.5 text-xs wrap-anywhere text-bad">
          {problem.message} {problem.hint}
        </p>
      )}
      <div className="flex shrink-0 items-center gap-2 pr-3 rounded-b-lg text-muted -outline-offset-2 outline-accent focus-within:bg-page focus-within:outline-2">
        <input
          ref={reasonBox}
          aria-label="Reason for refusing"
          placeholder="Or refuse, and tell the model why…"
          className="h-8 min-w-0 flex-1 px-3 text-ink outline-none"
          value={reason}
          onChange={({ target }) => setReason(target.value)}
          onKeyDown={onReasonKey}
        />
        <Kbd chord={reason ? 'Enter' : SHORTCUTS.giveReason} />
      </div>
    </section>
  );
}

/** The first of a conversation's approvals. Each gets a card of its own, which starts unarmed. */
export function WaitingApproval({
  conversation: { id, transcript },
}: {
  conversation: ConversationSnapshot;
}): ReactNode {
  const [approval, ...others] = transcript.approvals;
  return (
    approval && <ApprovalCard key={approval.id} conversation={id} approval={approval} othersWaiting={others.length} />
  );
}
