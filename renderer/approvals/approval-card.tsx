import { ShieldQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '../../shared/approval.ts';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import { describeCall, describeChange } from '../../shared/tool-text.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { SHORTCUTS, useShortcut } from '../ui/shortcuts.ts';
import { useArmed } from '../ui/use-armed.ts';

interface Props {
  conversation: string;
  approval: Approval;
  othersWaiting: number;
}

/** It never takes the focus, and no plain key answers it. */
function ApprovalCard({ conversation, approval, othersWaiting }: Props): ReactNode {
  const isArmed = useArmed();
  const answer = (allow: boolean) => (): void =>
    void pier.call('approvals.answer', { conversation, approval: approval.id, allow });
  useShortcut(SHORTCUTS.allow, isArmed ? answer(true) : undefined);
  useShortcut(SHORTCUTS.refuse, isArmed ? answer(false) : undefined);

  const { verb, subject } = describeCall(approval);
  const lines = subject.split('\n').length;
  const change = describeChange(approval);
  return (
    <section
      aria-label="Approval"
      className="mx-auto mb-3 flex max-h-56 min-h-20 w-[calc(100%-2rem)] max-w-184 shrink-[0.01] flex-col overflow-hidden rounded-lg border border-warn/40 bg-warn/5"
    >
      <header className="flex items-center gap-2 py-2 pr-2 pl-3">
        <ShieldQuestion className="text-warn" />
        <h2 role="alert" className="mr-auto min-w-0 font-medium wrap-anywhere">
          {approval.fromSubAgent ? 'A sub-agent' : 'pi'} asks to{' '}
          {verb === approval.tool ? `use ${verb}` : verb.toLowerCase()}
          <span className="font-normal text-muted">
            {lines > 1 && ` · ${lines} lines`}
            {othersWaiting > 0 && ` · ${othersWaiting} more waiting`}
          </span>
        </h2>
        <Button chord={SHORTCUTS.refuse} disabled={!isArmed} onClick={answer(false)}>
          Refuse
        </Button>
        <Button look="primary" chord={SHORTCUTS.allow} disabled={!isArmed} onClick={answer(true)}>
          Allow
        </Button>
      </header>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long command must be scrollable from the keyboard
        tabIndex={0}
        className="overflow-y-auto border-t border-warn/25 px-3 py-2 text-xs leading-5 wrap-anywhere whitespace-pre-wrap -outline-offset-2"
      >
        {subject}
        {change.map(({ sign, text }, index) => (
          <span key={index} className={`block ${sign === '+' ? 'text-good' : 'text-bad'}`}>
            {text}
          </span>
        ))}
      </pre>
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
