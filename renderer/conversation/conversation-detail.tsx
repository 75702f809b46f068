import type { ReactNode } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { WaitingApproval } from '../approvals/approval-card.tsx';
import { WorktreeBar } from '../changes/worktree-bar.tsx';
import { ContinueInPier } from '../history/continue-in-pier.tsx';
import { ConversationMenu } from '../history/conversation-menu.tsx';
import { DetailHeader } from '../manager/panes.tsx';
import { pier } from '../pier.ts';
import { capitalized, folderName } from '../ui/format.ts';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAttempt } from '../ui/use-attempt.ts';
import { useReturnedPrompts } from './drafts.ts';
import { PromptBox } from './prompt-box.tsx';
import { ScriptedBadge } from './scripted-badge.tsx';
import { TranscriptView } from './transcript-view.tsx';
import { TurnActions } from './turn-actions.tsx';
import { useConversation } from './use-conversation.ts';

export function ConversationDetail({ summary }: { summary: ConversationSummary }): ReactNode {
  const { id, title, profile, cwd } = summary;
  const { conversation, problem: unreadable } = useConversation(id);
  const attempt = useAttempt();
  useReturnedPrompts(id, conversation);
  const problem = attempt.problem ?? unreadable;
  return (
    <>
      <DetailHeader title={title}>
        <ScriptedBadge profile={profile} />
        <WorktreeBar conversation={id} cwd={cwd} isRunning={Boolean(conversation?.transcript.running)} />
        <ConversationMenu summary={summary} />
      </DetailHeader>
      {conversation && <TranscriptView transcript={conversation.transcript} />}
      {conversation && <WaitingApproval conversation={conversation} />}
      <div className="mx-auto w-full max-w-3xl space-y-2 px-4 pb-4">
        {problem && <ProblemCard problem={problem} />}
        {summary.isFromTerminal && <ContinueInPier summary={summary} />}
        {conversation && !summary.isFromTerminal && (
          <div className="rounded-lg border border-edge bg-raised focus-within:border-accent">
            <div className="flex px-3 pt-2.5">
              <PromptBox
                box={id}
                className="max-h-[18vh] text-base"
                placeholder={conversation.transcript.running ? 'Queue a follow-up…' : 'Ask a follow-up…'}
                attempt={attempt}
                send={(prompt) => pier.call('conversations.prompt', { conversation: id, prompt })}
              />
            </div>
            <div className="flex h-9 items-center justify-between gap-2 pr-1 pl-3 text-xs">
              <span className="truncate text-muted" title={cwd}>
                {[
                  conversation.transcript.model,
                  folderName(cwd),
                  capitalized(conversation.transcript.permissions),
                ].join(' · ')}
              </span>
              <TurnActions conversation={conversation} />
            </div>
          </div>
        )}
      </div>
    </>
  );
}
