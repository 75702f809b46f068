import { Folder, Server, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConversationSummary } from '../../shared/conversation.ts';
import { describeFolder, splitRemoteFolder } from '../../shared/remote-folder.ts';
import { WorktreeBar } from '../changes/worktree-bar.tsx';
import { ContinueInPier } from '../history/continue-in-pier.tsx';
import { ConversationMenu } from '../history/conversation-menu.tsx';
import { DetailHeader } from '../manager/panes.tsx';
import { goTo } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { folderName } from '../ui/format.ts';
import { Loading } from '../ui/loading.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { Remark } from '../ui/remark.tsx';
import { Composer } from './composer.tsx';
import { ScriptedBadge } from './scripted-badge.tsx';
import { TerminalDialog } from './terminal-dialog.tsx';
import { TranscriptView } from './transcript-view.tsx';
import { useConversation } from './use-conversation.ts';
import { StatusLine, Waiting } from './waiting.tsx';

export function ConversationDetail({ summary }: { summary: ConversationSummary }): ReactNode {
  const { id, title, profile, cwd, isFromTerminal } = summary;
  const { conversation, problem } = useConversation(id);
  const isRemote = splitRemoteFolder(cwd) !== undefined;
  const transcript = conversation?.transcript;
  return (
    <>
      <DetailHeader title={title}>
        <ScriptedBadge profile={profile} />
        <WorktreeBar cwd={cwd} isRunning={Boolean(transcript?.running)} />
        <span
          className={`flex max-w-48 min-w-0 items-center gap-1.5 px-1 text-xs text-muted ${isRemote ? '' : 'max-lg:hidden'}`}
          title={describeFolder(cwd)}
        >
          {isRemote ? <Server /> : <Folder />} <span className="truncate">{folderName(cwd)}</span>
        </span>
        {!isFromTerminal && !isRemote && (
          <Button
            look="quiet"
            aria-label="Continue in terminal"
            title="Continue in terminal: gives you a command to copy"
            onClick={() => goTo({ section: 'conversations', id, action: 'terminal' })}
          >
            <SquareTerminal />
          </Button>
        )}
        <ConversationMenu summary={summary} />
      </DetailHeader>
      {problem && (
        <div className="p-4">
          <ProblemCard problem={problem} />
        </div>
      )}
      {!conversation && !problem && <Loading>Reading the conversation…</Loading>}
      {conversation && (
        <div className="flex min-h-0 shrink-100000 grow flex-col">
          <TranscriptView conversation={conversation} />
        </div>
      )}
      {isFromTerminal && <ContinueInPier summary={summary} />}
      {conversation && !isFromTerminal && (
        <>
          <Waiting conversation={conversation} box={id} />
          {conversation.transcript.isInTerminal ? (
            <div className="mx-auto w-[calc(100%-2rem)] max-w-184 rounded-lg border border-line bg-panel p-3">
              <Remark icon={<SquareTerminal />}>
                This conversation is open in a terminal. Leave pi there to carry on here.
              </Remark>
            </div>
          ) : (
            <Composer conversation={conversation} />
          )}
          <StatusLine transcript={conversation.transcript} />
          <TerminalDialog conversation={id} />
        </>
      )}
    </>
  );
}
