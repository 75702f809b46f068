import { CircleStop, Info } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Item, ReplyItem } from '../../shared/transcript.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { ProblemOrReview } from '../trust/review-panel.tsx';
import { ToolRow } from './tool-row.tsx';

export function Prompt({ text }: { text: string }): ReactNode {
  return (
    <p className="max-h-64 max-w-[85%] self-end overflow-y-auto rounded-lg bg-selected px-3 py-1.5 text-base wrap-anywhere whitespace-pre-wrap select-text">
      {text}
    </p>
  );
}

export function Remark({ icon, children }: { icon: ReactNode; children: ReactNode }): ReactNode {
  return (
    <p className="flex gap-2 wrap-anywhere text-muted [&>svg]:mt-0.5">
      {icon}
      <span>{children}</span>
    </p>
  );
}

function Reply({ reply }: { reply: ReplyItem }): ReactNode {
  return (
    <div className="space-y-2">
      {reply.thinking && (
        <details className="text-muted">
          <summary className="w-fit">Thinking</summary>
          <p className="mt-1 border-l-2 border-line pl-3 whitespace-pre-wrap select-text">{reply.thinking}</p>
        </details>
      )}
      {reply.text && <Markdown text={reply.text} isFinal={reply.state !== 'streaming'} />}
    </div>
  );
}

export const ItemView = memo(({ item }: { item: Item }): ReactNode => {
  switch (item.kind) {
    case 'user':
      return <Prompt text={item.text} />;
    case 'reply':
      return <Reply reply={item} />;
    case 'tool':
      return <ToolRow call={item} />;
    case 'notice':
      return <Remark icon={<Info />}>{item.text}</Remark>;
    case 'ending':
      return item.problem ? <ProblemOrReview problem={item.problem} /> : <Remark icon={<CircleStop />}>Stopped</Remark>;
  }
});
