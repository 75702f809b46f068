import type { ReactNode } from 'react';
import type { ConversationSnapshot } from '../../shared/conversation.ts';
import type { Display } from '../../shared/extension-ui.ts';
import type { Transcript } from '../../shared/transcript.ts';
import { WaitingApproval } from '../approvals/approval-card.tsx';
import { QuestionCard } from './question-card.tsx';
import { QueueList } from './queue-list.tsx';
import { ContextUsed } from './spending.tsx';

function textsAt({ displays }: Transcript, ...places: Display['place'][]): string[] {
  return places.flatMap((wanted) => displays.filter(({ place }) => place === wanted).map(({ text }) => text));
}

function Widgets({ texts }: { texts: string[] }): ReactNode {
  return texts.map((text, index) => (
    <pre key={index} className="line-clamp-10 px-1 text-xs leading-5 wrap-anywhere whitespace-pre-wrap text-muted">
      {text}
    </pre>
  ));
}

/** All that stands between a transcript and the next prompt. */
export function Waiting({ conversation, box }: { conversation: ConversationSnapshot; box: string }): ReactNode {
  const [question] = conversation.transcript.questions;
  return (
    <>
      <WaitingApproval conversation={conversation} />
      <div className="mx-auto w-full max-w-3xl shrink-0 space-y-2 px-4 pb-2 empty:hidden">
        {question && <QuestionCard key={question.id} conversation={conversation.id} question={question} />}
        <QueueList conversation={conversation} box={box} />
        <Widgets texts={textsAt(conversation.transcript, 'above')} />
      </div>
    </>
  );
}

/** What pi's terminal UI has in its footer. */
export function StatusLine({ transcript }: { transcript: Transcript }): ReactNode {
  const status = textsAt(transcript, 'title', 'status').join(' · ');
  return (
    <div className="mx-auto w-full max-w-3xl shrink-0 px-4 py-1.5 short:py-0.5">
      <Widgets texts={textsAt(transcript, 'below')} />
      <div className="flex h-4 justify-end gap-3 px-1 text-xs text-muted empty:hidden">
        {status && (
          <span className="mr-auto truncate" title={status}>
            {status}
          </span>
        )}
        <ContextUsed transcript={transcript} />
      </div>
    </div>
  );
}
