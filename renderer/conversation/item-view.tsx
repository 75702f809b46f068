import { CircleStop, Info, SquareTerminal, TriangleAlert, Unplug } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Notice } from '../../shared/events.ts';
import { asTyped } from '../../shared/prompt.ts';
import type { EndingItem, Item, ReplyItem, UserItem } from '../../shared/transcript.ts';
import { ReconnectLink } from '../bridge/reconnect-link.tsx';
import { TurnChanges } from '../changes/turn-changes.tsx';
import { ForkButton } from '../history/fork-button.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { goTo } from '../pier.ts';
import { ProposalCard } from '../tools/proposal-card.tsx';
import { ReceiptCard } from '../tools/receipt-card.tsx';
import { ProblemOrReview } from '../trust/review-panel.tsx';
import { folderName } from '../ui/format.ts';
import { Remark } from '../ui/remark.tsx';
import { Folded } from './folded.tsx';
import { Images } from './images.tsx';
import { LongText } from './long-text.tsx';
import { Spending } from './spending.tsx';
import { ToolCard } from './tool-card.tsx';

interface Where {
  conversation: string;
  cwd: string;
}

const NOTICE_ICONS: Record<NonNullable<Notice['level']>, ReactNode> = {
  warning: <TriangleAlert role="img" aria-label="Warning" className="text-warn" />,
  error: <TriangleAlert role="img" aria-label="Error" className="text-bad" />,
  'needs-terminal': <SquareTerminal />,
  'needs-reconnect': <Unplug className="text-warn" />,
};

const ON_HOVER = 'opacity-0 group-hover/item:opacity-100 focus-within:opacity-100';

export function PromptBubble({
  text: message,
  images,
  children,
}: Pick<UserItem, 'text' | 'images'> & { children?: ReactNode }): ReactNode {
  const { text, files } = asTyped(message);
  return (
    <div className="group/item flex flex-col items-end gap-1.5">
      <Images images={images} className="justify-end" />
      <div className="flex w-full items-center justify-end gap-1">
        <div className={ON_HOVER}>{children}</div>
        <div className="max-h-64 max-w-[85%] space-y-1 overflow-y-auto rounded-lg bg-selected px-3 py-1.5 wrap-anywhere whitespace-pre-wrap select-text empty:hidden">
          {text && (
            <p className="text-base">
              <LongText text={text} />
            </p>
          )}
          {files.map((file, index) => (
            <Folded key={index} title={folderName(file.name)}>
              <pre className="text-xs whitespace-pre-wrap">
                <LongText text={file.text} />
              </pre>
            </Folded>
          ))}
        </div>
      </div>
    </div>
  );
}

function Reply({
  reply: { thinking, text, state, at },
  conversation,
}: {
  reply: ReplyItem;
  conversation: string;
}): ReactNode {
  return (
    <div className="group/item relative space-y-2">
      {thinking && (
        <Folded title={state === 'streaming' && !text ? 'Thinking…' : 'Thinking'}>
          <p className="whitespace-pre-wrap text-muted">
            <LongText text={thinking} />
          </p>
        </Folded>
      )}
      {text && <Markdown text={text} isFinal={state !== 'streaming'} />}
      {text && state === 'done' && at !== undefined && (
        <div className={`absolute right-0 -bottom-1 rounded-md bg-page ${ON_HOVER}`}>
          <ForkButton conversation={conversation} from="assistant" at={at} />
        </div>
      )}
    </div>
  );
}

function Ending({ ending, ...where }: Where & { ending: EndingItem }): ReactNode {
  const { problem, status, key, edited } = ending;
  return (
    <>
      {problem && <ProblemOrReview problem={problem} />}
      {!problem && status !== 'completed' && <Remark icon={<CircleStop />}>Stopped</Remark>}
      {key !== undefined && <TurnChanges {...where} turn={key} edited={edited} />}
      <div className="-mt-1.5 empty:hidden">
        <Spending tally={ending} />
      </div>
    </>
  );
}

export const ItemView = memo(({ item, ...where }: Where & { item: Item }): ReactNode => {
  const { conversation } = where;
  switch (item.kind) {
    case 'user':
      return (
        <PromptBubble text={item.text} images={item.images}>
          <ForkButton conversation={conversation} from="user" at={item.at} />
        </PromptBubble>
      );
    case 'reply':
      return <Reply reply={item} conversation={conversation} />;
    case 'tool':
      return <ToolCard call={item} />;
    case 'receipt':
      return <ReceiptCard receipt={item} />;
    case 'proposal':
      return <ProposalCard key={item.id} id={item.id} />;
    case 'notice':
      return (
        <Remark icon={item.level ? NOTICE_ICONS[item.level] : <Info />}>
          {item.text}
          {item.level === 'needs-reconnect' && <ReconnectLink conversation={conversation} />}
          {item.level === 'needs-terminal' && (
            <button
              type="button"
              className="ml-2 font-medium text-accent"
              title="Gives you a command to copy"
              onClick={() => goTo({ section: 'conversations', id: conversation, action: 'terminal' })}
            >
              Continue in terminal
            </button>
          )}
        </Remark>
      );
    case 'aside':
      return (
        <Folded title={item.title} startsOpen={!item.isFolded}>
          <Markdown text={item.text} isFinal />
        </Folded>
      );
    case 'ending':
      return <Ending ending={item} {...where} />;
  }
});
